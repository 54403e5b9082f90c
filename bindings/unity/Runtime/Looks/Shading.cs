using System;
using System.Runtime.InteropServices;
using UnityEngine;

namespace Mizzle
{
    /// <summary>A function that gives each pixel's final colour.</summary>
    [Serializable]
    public sealed class Shading
    {
        /// <summary>
        /// WGSL that has <c>fn shade(surface: Surface) -&gt; vec4f</c>, or nothing for Mizzle's own shading.
        /// </summary>
        [TextArea(3, 30)]
        [Tooltip("WGSL that has fn shade(surface: Surface) -> vec4f, or nothing for Mizzle's own shading.")]
        public string source = "";

        /// <summary>Up to 16, for <c>parameter(index)</c>.</summary>
        [Tooltip("Up to 16, for parameter(index).")]
        public Vector4[] parameters = Array.Empty<Vector4>();

        /// <summary>Up to 4, for <c>sample_texture(index, uv, mip)</c>, where v runs down from the top.</summary>
        [Tooltip("Up to 4, for sample_texture(index, uv, mip). Import a texture without sRGB to read it as data.")]
        public Texture[] textures = Array.Empty<Texture>();

        // Faulty source would otherwise be compiled again in every frame.
        [NonSerialized] private string triedSource;
        [NonSerialized] private bool isRefused;

        internal void Apply(Look look, TextureCache cache)
        {
            string text = string.IsNullOrWhiteSpace(source) ? null : source;
            if (text != triedSource)
            {
                (triedSource, isRefused) = (text, true);
                look.SetShading(text);
                isRefused = false;
            }
            if (isRefused)
                return;
            int count = textures?.Length ?? 0;
            Span<TextureId> ids = count <= Native.ShadingTextures ? stackalloc TextureId[count] : new TextureId[count];
            for (int index = 0; index < count; index++)
            {
                Texture texture = textures[index];
                ids[index] =
                    cache.Get(texture, texture != null && texture.isDataSRGB ? PixelKind.Color : PixelKind.Data);
            }
            ReadOnlySpan<Float4> vectors = MemoryMarshal.Cast<Vector4, Float4>(new ReadOnlySpan<Vector4>(parameters));
            look.SetShading(text, vectors, ids);
        }
    }
}
