using System;
using System.Runtime.InteropServices;
using System.Threading;

namespace Mizzle
{
    /// <summary>
    /// Mizzle on one Vulkan device. It has no finalizer: only the host knows whether the device still exists and has
    /// finished its commands.
    /// </summary>
    public sealed unsafe partial class Context : IDisposable
    {
        private readonly ContextId id;
        private int disposed;

        private Context(ContextId id)
        {
            this.id = id;
            Lifetimes = new Lifetimes(id);
        }

        /// <summary>What the functions of <see cref="Native"/> name it by.</summary>
        public ContextId Id => disposed == 0 ? id : throw new ObjectDisposedException(nameof(Context));

        /// <summary>Whether it has been disposed of.</summary>
        public bool IsDisposed => disposed != 0;

        internal Lifetimes Lifetimes { get; }

        /// <summary>Adopts the host's device, which must outlive the context.</summary>
        public static Context Create(ContextDesc desc)
        {
            CheckVersion();
            ContextId id;
            MizzleException.Check(Native.ContextCreate(&desc, &id));
            return new Context(id);
        }

        /// <summary>Makes the context that draws on Unity's device, and destroys the one before it.</summary>
        public static Context CreateForUnity()
        {
            CheckVersion();
            ContextId id;
            MizzleException.Check(Native.UnityContextCreate(&id));
            return new Context(id);
        }

        /// <summary>Freezes all actors and looks. A frame draws the last commit before its first record call.</summary>
        public void Commit()
        {
            Lifetimes.ReleaseAbandoned();
            MizzleException.Check(Native.Commit(Id));
        }

        /// <summary>Adds a texture of red, green, blue and alpha bytes, top row first, and makes its mips.</summary>
        public TextureMap CreateTexture(uint width, uint height, ReadOnlySpan<byte> pixels, PixelKind kind)
        {
            if (pixels.Length % 4 != 0 || (ulong)pixels.Length / 4 != (ulong)width * height)
                throw new ArgumentException(
                    $"{width} by {height} pixels are not {pixels.Length} bytes.", nameof(pixels));
            TextureDesc desc = TextureDesc.Default;
            (desc.Width, desc.Height, desc.Kind) = (width, height, kind);
            fixed (byte* bytes = &MemoryMarshal.GetReference(pixels))
            {
                desc.Pixels = bytes;
                return CreateTexture(desc);
            }
        }

        /// <summary>Frees the context and all its handles. The commands that it recorded must have finished.</summary>
        public void Dispose()
        {
            if (Interlocked.Exchange(ref disposed, 1) != 0)
                return;
            Lifetimes.Clear();
            // It fails only if the context has gone already.
            _ = Native.ContextDestroy(id);
        }

        private static void CheckVersion()
        {
            uint loaded = Native.LoadedAbiVersion();
            if (loaded != Native.AbiVersion)
            {
                throw new MizzleException(
                    Result.Unsupported,
                    $"the library has ABI {loaded}, but the bindings {Native.AbiVersion}; use both from one release");
            }
        }
    }
}
