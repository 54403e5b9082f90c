using System;
using UnityEngine;

namespace Mizzle
{
    /// <summary>
    /// Reads Unity's textures back once and uploads them. That serves every compression and unreadable textures, and
    /// puts the top row first, where Unity has the bottom one.
    /// </summary>
    internal sealed class TextureCache : IDisposable
    {
        private readonly Cache<(Texture, int), Upload> uploads =
            new Cache<(Texture, int), Upload>(key => key.Item1 == null);
        private readonly Context context;

        public TextureCache(Context context) => this.context = context;

        /// <summary>What the colour textures of the settings that are being written hold.</summary>
        public PixelKind ColorKind { get; set; }

        public TextureId Get(Texture texture, PixelKind kind)
        {
            if (texture == null)
                return default;
            Upload upload = uploads.Get((texture, (int)kind));
            if (upload.Map == null || upload.Version != texture.updateCount)
            {
                TextureMap map = Read(texture, kind);
                upload.Dispose();
                (upload.Map, upload.Version) = (map, texture.updateCount);
            }
            return upload.Map.Id;
        }

        public void Sweep() => uploads.Sweep();

        public void Dispose() => uploads.Dispose();

        private TextureMap Read(Texture texture, PixelKind kind)
        {
            int width = Math.Min(texture.width, (int)Native.MaxTextureSize);
            int height = Math.Min(texture.height, (int)Native.MaxTextureSize);
            // Data keeps its bytes however it was imported, and colour ends up encoded.
            bool isEncoded = kind != PixelKind.Data || texture.isDataSRGB;
            RenderTextureReadWrite encoding = isEncoded ? RenderTextureReadWrite.sRGB : RenderTextureReadWrite.Linear;
            (RenderTexture activeBefore, bool encodedBefore) = (RenderTexture.active, GL.sRGBWrite);
            RenderTexture flipped = RenderTexture.GetTemporary(width, height, 0, RenderTextureFormat.ARGB32, encoding);
            var pixels = new Texture2D(width, height, TextureFormat.RGBA32, false, !isEncoded);
            try
            {
                // The editor's windows leave it off.
                GL.sRGBWrite = true;
                Graphics.Blit(texture, flipped, new Vector2(1, -1), new Vector2(0, 1));
                RenderTexture.active = flipped;
                pixels.ReadPixels(new Rect(0, 0, width, height), 0, 0, false);
                return context.CreateTexture(
                    (uint)width, (uint)height, pixels.GetRawTextureData<byte>().AsReadOnlySpan(), kind);
            }
            finally
            {
                (RenderTexture.active, GL.sRGBWrite) = (activeBefore, encodedBefore);
                RenderTexture.ReleaseTemporary(flipped);
                Objects.Destroy(pixels);
            }
        }

        private sealed class Upload : IDisposable
        {
            public TextureMap Map;
            public uint Version;

            public void Dispose() => Map?.Dispose();
        }
    }
}
