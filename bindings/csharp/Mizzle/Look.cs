using System;
using System.Runtime.InteropServices;

namespace Mizzle
{
    public sealed unsafe partial class Look
    {
        private Tuple<string, byte[]> encoded;

        /// <summary>
        /// Shades the look with a WGSL function, or with Mizzle's own shading if <paramref name="source"/> is null. The
        /// same source again costs no allocation and no compilation, so parameters may change every frame.
        /// </summary>
        public void SetShading(
            string source, ReadOnlySpan<Float4> parameters = default, ReadOnlySpan<TextureId> textures = default)
        {
            ShadingDesc desc = ShadingDesc.Default;
            if (textures.Length > Native.ShadingTextures)
                throw new ArgumentException(
                    $"A shading function has {Native.ShadingTextures} textures.", nameof(textures));
            textures.CopyTo(new Span<TextureId>(&desc.Textures, textures.Length));

            Tuple<string, byte[]> text = encoded;
            if (text == null || text.Item1 != source)
                encoded = text = Tuple.Create(source, source == null ? null : Utf8.Write(source));
            fixed (byte* bytes = text.Item2)
            fixed (Float4* vectors = &MemoryMarshal.GetReference(parameters))
            {
                desc.Source = bytes;
                desc.Parameters = (float*)vectors;
                desc.ParameterCount = (uint)parameters.Length;
                SetShading(desc);
            }
        }
    }
}
