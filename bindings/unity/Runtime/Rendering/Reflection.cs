using System;
using UnityEngine;
using UnityEngine.Rendering;

namespace Mizzle
{
    /// <summary>
    /// A reflection probe as plain linear colour, whatever compression and HDR encoding Unity gave it.
    /// </summary>
    internal sealed class Reflection : IDisposable
    {
        private const int Size = 256;

        private readonly OwnedTexture cube = new OwnedTexture(OwnedTexture.Kind.Cube);
        private (Texture Source, uint Version, Vector4 Decode) held;

        public ImageDesc Update(CommandBuffer commands, Copier copier, Texture source, Vector4 decode)
        {
            bool isNew = cube.Resize(Size, Size);
            // Real-time probes and the editor's bakes change without a sign.
            if (isNew || held != (source, source.updateCount, decode) || source is RenderTexture
                || !Application.isPlaying)
            {
                commands.SetGlobalTexture(Copier.CubeId, source);
                commands.SetGlobalVector(Copier.CubeDecodeId, decode);
                for (int face = 0; face < 6; face++)
                {
                    commands.SetRenderTarget(cube.Texture, 0, (CubemapFace)face);
                    copier.Draw(commands, Copier.Pass.CubeIn, face);
                }
                commands.GenerateMips(cube.Texture);
                held = (source, source.updateCount, decode);
            }
            return cube.Image;
        }

        public void Dispose() => cube.Dispose();
    }
}
