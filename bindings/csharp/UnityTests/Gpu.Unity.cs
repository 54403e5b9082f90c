using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using static Mizzle.Sample.Vulkan;
using Type = Mizzle.Sample.Vulkan.Type;

namespace Mizzle.Sample
{
    /// <summary>
    /// The sample's device behind Unity's plugin interface, with the images and buffers that Unity would own.
    /// </summary>
    public sealed unsafe partial class Gpu
    {
        /// <summary>The first of the numbers that the plugin reserves.</summary>
        public const int DrawEvent = 7;

        private const int VulkanRenderer = 21, Direct3DRenderer = 2, FormatD32 = 126;
        private const uint UsageDepthAttachment = 32, UsageStorageBuffer = 32, CubeCompatible = 16;
        private const uint AspectDepth = 2, StageAll = 0x10000, AccessAll = 0x18000;

        private readonly List<Delegate> callbacks = new List<Delegate>();
        private readonly List<Resource> resources = new List<Resource> { null };

        private delegate IntPtr GetInterface(ulong high, ulong low);
        private delegate int GetNumber();
        private delegate void Ignore();
        private delegate UnityInstance GetInstance();
        private delegate byte GetState(byte* state, int access);
        private delegate byte AccessTexture(
            IntPtr native, IntPtr part, int layout, uint stages, uint access, int mode, byte* image);
        private delegate byte AccessBuffer(IntPtr native, uint stages, uint access, int mode, byte* buffer);

        public bool IsVulkan { get; set; } = true;

        public void LoadPlugin()
        {
            IntPtr ignore = Pointer(new Ignore(() => { })), none = IntPtr.Zero;
            IntPtr renderer = Pointer(new GetNumber(() => IsVulkan ? VulkanRenderer : Direct3DRenderer));
            IntPtr graphics = Table(renderer, ignore, ignore, Pointer(new GetNumber(() => DrawEvent)));
            IntPtr vulkan = Table(
                none, none, ignore, Pointer(new GetInstance(Instance)), Pointer(new GetState(State)),
                Pointer(new AccessTexture(Access)), none, none, Pointer(new AccessBuffer(Access)), none, none, none,
                    none, none);
            UnityPluginLoad(Table(none, none,
                Pointer(new GetInterface((high, _) => high == 0x7CBA0A9CA4DDB544 ? graphics : vulkan)), none));
        }

        public IntPtr CreateImage(int width, int height, bool isDepth, bool isCube)
        {
            var info = new ImageInfo { Type = Type.Image, Kind = 1, Depth = 1, Mips = 1, Samples = 1 };
            (info.Width, info.Height, info.Layers, info.Flags) =
                ((uint)width, (uint)height, isCube ? 6u : 1, isCube ? CubeCompatible : 0);
            info.Format = isDepth ? FormatD32 : FormatRgba16F;
            info.Usage = isDepth ? UsageDepthAttachment | UsageSampled | UsageTransferDestination : Usage;
            Check(vkCreateImage(device, &info, null, out ulong made));
            vkGetImageMemoryRequirements(device, made, out MemoryNeeds needs);
            Check(vkBindImageMemory(device, made, Allocate(needs, 0), 0));
            var range = new ImageRange { Aspect = isDepth ? AspectDepth : AspectColor, Mips = 1, Layers = info.Layers };
            resources.Add(new Resource { Handle = made, Info = info, Range = range });
            return (IntPtr)(resources.Count - 1);
        }

        public IntPtr CreateBuffer(float[] values)
        {
            var info = new BufferInfo
            {
                Type = Type.Buffer,
                Size = 4 * (ulong)values.Length,
                Usage = UsageStorageBuffer,
            };
            Check(vkCreateBuffer(device, &info, null, out ulong made));
            vkGetBufferMemoryRequirements(device, made, out MemoryNeeds needs);
            ulong memory = Allocate(needs, MemoryHostVisibleAndCoherent);
            Check(vkBindBufferMemory(device, made, memory, 0));
            Check(vkMapMemory(device, memory, 0, info.Size, 0, out IntPtr data));
            Marshal.Copy(values, 0, data, values.Length);
            resources.Add(new Resource { Handle = made, Size = info.Size });
            return (IntPtr)(resources.Count - 1);
        }

        /// <summary>A depth image takes the first component.</summary>
        public void Clear(IntPtr native, Float4 value)
        {
            Resource own = Move(native, LayoutTransferDestination);
            ImageRange range = own.Range;
            if (range.Aspect == AspectDepth)
                vkCmdClearDepthStencilImage(commands, own.Handle, own.Layout, &value, 1, &range);
            else
                vkCmdClearColorImage(commands, own.Handle, own.Layout, &value, 1, &range);
        }

        /// <summary>Makes an image the picture that <see cref="Pixel"/> reads after the frame.</summary>
        public void Show(IntPtr native)
        {
            Resource own = Move(native, LayoutTransferSource);
            var copy = new ImageCopy { Aspect = AspectColor, Layers = 1, RowLength = Width, Depth = 1 };
            (copy.Width, copy.Height) = (own.Info.Width, own.Info.Height);
            vkCmdCopyImageToBuffer(commands, own.Handle, own.Layout, buffer, 1, &copy);
        }

        public void RunFrame(Action record)
        {
            new Span<ulong>((void*)mapped, (int)(Width * Height)).Clear();
            BeginFrame(default);
            record();
            Submit();
        }

        [DllImport("mizzle")]
        private static extern void UnityPluginLoad(IntPtr interfaces);

        [DllImport("libvulkan.so.1")]
        private static extern void vkCmdClearDepthStencilImage(
            IntPtr commands, ulong image, int layout, Float4* value, uint count, ImageRange* ranges);

        private static IntPtr Table(params IntPtr[] functions)
        {
            IntPtr table = Marshal.AllocHGlobal(functions.Length * IntPtr.Size);
            Marshal.Copy(functions, 0, table, functions.Length);
            return table;
        }

        private IntPtr Pointer<T>(T callback)
            where T : Delegate
        {
            callbacks.Add(callback);
            return Marshal.GetFunctionPointerForDelegate(callback);
        }

        private UnityInstance Instance() =>
            new UnityInstance
            {
                Instance = instance,
                PhysicalDevice = physicalDevice,
                Device = device,
                Queue = queue,
                Loader = Loader,
                Family = family,
            };

        // The offsets in these three are those of UnityVulkanRecordingState, UnityVulkanImage and UnityVulkanBuffer.
        private byte State(byte* state, int access)
        {
            *(IntPtr*)state = commands;
            *(int*)(state + 32) = -1;
            *(ulong*)(state + 40) = frame;
            *(ulong*)(state + 48) = frame - 1;
            return 1;
        }

        private byte Access(IntPtr native, IntPtr part, int layout, uint stages, uint access, int mode, byte* result)
        {
            Resource own = mode == 0 ? resources[(int)native] : Move(native, layout);
            *(ulong*)(result + 72) = own.Handle;
            ImageInfo info = own.Info;
            uint[] rest = { info.Usage, (uint)info.Format, info.Width, info.Height, 1, 0, 1, 1, info.Layers, 1 };
            rest.CopyTo(new Span<uint>(result + 88, rest.Length));
            return 1;
        }

        private byte Access(IntPtr native, uint stages, uint access, int mode, byte* result)
        {
            *(ulong*)(result + 72) = resources[(int)native].Handle;
            *(ulong*)(result + 80) = resources[(int)native].Size;
            *(uint*)(result + 88) = UsageStorageBuffer;
            return 1;
        }

        private Resource Move(IntPtr native, int layout)
        {
            Resource own = resources[(int)native];
            var barrier = new ImageBarrier
            {
                Type = Type.ImageBarrier,
                FromAccess = AccessAll,
                ToAccess = AccessAll,
                Image = own.Handle,
                Range = own.Range,
            };
            (barrier.FromLayout, barrier.ToLayout, own.Layout) = (own.Layout, layout, layout);
            vkCmdPipelineBarrier(commands, StageAll, StageAll, 0, 0, null, 0, null, 1, &barrier);
            return own;
        }

        [StructLayout(LayoutKind.Sequential)]
        private struct UnityInstance
        {
            public IntPtr Cache, Instance, PhysicalDevice, Device, Queue, Loader;
            public uint Family;
            public fixed ulong Reserved[8];
        }

        private sealed class Resource
        {
            public ulong Handle, Size;
            public ImageInfo Info;
            public ImageRange Range;
            public int Layout;
        }
    }
}
