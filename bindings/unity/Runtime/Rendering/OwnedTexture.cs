using System;
using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;

namespace Mizzle
{
    /// <summary>
    /// A render texture that only the package can resize or release, so its native pointer can be kept. Fetching one
    /// waits for the render thread, and those of a pipeline's own textures may dangle by the next frame.
    /// </summary>
    internal sealed class OwnedTexture : IDisposable
    {
        private readonly Kind kind;

        public OwnedTexture(Kind kind) => this.kind = kind;

        public enum Kind
        {
            Color,
            Depth,
            Cube,
            Motion,
        }

        public RenderTexture Texture { get; private set; }

        public ImageDesc Image { get; private set; }

        /// <summary>True if it had to be made anew, and so holds nothing.</summary>
        public unsafe bool Resize(int width, int height)
        {
            if (Texture != null && Texture.IsCreated() && (Texture.width, Texture.height) == (width, height))
                return false;
            Dispose();
            GraphicsFormat color = kind == Kind.Depth ? GraphicsFormat.None : GraphicsFormat.R16G16B16A16_SFloat;
            GraphicsFormat depth = kind == Kind.Depth ? GraphicsFormat.D32_SFloat : GraphicsFormat.None;
            Texture = new RenderTexture(width, height, color, depth)
            {
                name = $"Mizzle {kind}",
                hideFlags = HideFlags.HideAndDontSave,
                dimension = kind == Kind.Cube ? TextureDimension.Cube : TextureDimension.Tex2D,
                useMipMap = kind == Kind.Cube,
                autoGenerateMips = false,
                // Storage usage saves Mizzle a draw.
                enableRandomWrite = kind == Kind.Color,
            };
            IntPtr pointer = !Texture.Create() ? IntPtr.Zero
                : kind == Kind.Depth ? Texture.GetNativeDepthBufferPtr() : Texture.GetNativeTexturePtr();
            if (pointer == IntPtr.Zero)
            {
                Dispose();
                throw new MizzleException(
                    Result.OutOfMemory, $"Unity could not make a {width} by {height} render texture");
            }
            ImageDesc image;
            MizzleException.Check(Native.UnityImage((uint)UnityImageKind.Texture, (void*)pointer, &image));
            Image = image;
            return true;
        }

        public void Dispose()
        {
            if (Texture != null)
                Texture.Release();
            Objects.Destroy(Texture);
            (Texture, Image) = (null, default);
        }
    }
}
