using System;
using System.Runtime.InteropServices;

namespace Mizzle.Sample
{
    /// <summary>The part of Vulkan that the sample calls. An engine has bindings of its own.</summary>
    internal static unsafe class Vulkan
    {
        public const uint Version11 = 1 << 22 | 1 << 12;
        public const int FormatRgba16F = 97;
        public const int LayoutTransferSource = 6, LayoutTransferDestination = 7;
        public const uint UsageTransferSource = 1, UsageTransferDestination = 2, UsageSampled = 4, UsageStorage = 8;
        public const uint UsageColorAttachment = 16;
        public const uint QueueGraphicsAndCompute = 3, MemoryHostVisibleAndCoherent = 6, AspectColor = 1;
        public const uint StageTop = 1, StageTransfer = 0x1000, StageHost = 0x4000;
        public const uint AccessTransferWrite = 0x1000, AccessHostRead = 0x2000;

        private const string Loader = "libvulkan.so.1";

        public enum Type
        {
            Application = 0,
            Instance = 1,
            Queue = 2,
            Device = 3,
            Submit = 4,
            Allocation = 5,
            Buffer = 12,
            Image = 14,
            CommandPool = 39,
            CommandBuffer = 40,
            Begin = 42,
            ImageBarrier = 45,
            MemoryBarrier = 46,
        }

        public static void Check(int result)
        {
            if (result < 0)
                throw new InvalidOperationException($"Vulkan failed with the result {result}.");
        }

        [DllImport(Loader)]
        public static extern int vkCreateInstance(InstanceInfo* info, void* allocator, out IntPtr instance);

        [DllImport(Loader)]
        public static extern IntPtr vkGetInstanceProcAddr(IntPtr instance, byte[] name);

        [DllImport(Loader)]
        public static extern int vkEnumeratePhysicalDevices(IntPtr instance, ref uint count, out IntPtr first);

        [DllImport(Loader)]
        public static extern void vkGetPhysicalDeviceQueueFamilyProperties(
            IntPtr gpu, ref uint count, QueueFamily* families);

        [DllImport(Loader)]
        public static extern void vkGetPhysicalDeviceMemoryProperties(IntPtr gpu, MemoryProperties* properties);

        [DllImport(Loader)]
        public static extern int vkCreateDevice(IntPtr gpu, DeviceInfo* info, void* allocator, out IntPtr device);

        [DllImport(Loader)]
        public static extern void vkGetDeviceQueue(IntPtr device, uint family, uint index, out IntPtr queue);

        [DllImport(Loader)]
        public static extern int vkCreateCommandPool(
            IntPtr device, CommandPoolInfo* info, void* allocator, out ulong pool);

        [DllImport(Loader)]
        public static extern int vkAllocateCommandBuffers(IntPtr device, CommandBufferInfo* info, out IntPtr commands);

        [DllImport(Loader)]
        public static extern int vkCreateImage(IntPtr device, ImageInfo* info, void* allocator, out ulong image);

        [DllImport(Loader)]
        public static extern int vkCreateBuffer(IntPtr device, BufferInfo* info, void* allocator, out ulong buffer);

        [DllImport(Loader)]
        public static extern void vkGetImageMemoryRequirements(IntPtr device, ulong image, out MemoryNeeds needs);

        [DllImport(Loader)]
        public static extern void vkGetBufferMemoryRequirements(IntPtr device, ulong buffer, out MemoryNeeds needs);

        [DllImport(Loader)]
        public static extern int vkAllocateMemory(
            IntPtr device, AllocationInfo* info, void* allocator, out ulong memory);

        [DllImport(Loader)]
        public static extern int vkBindImageMemory(IntPtr device, ulong image, ulong memory, ulong offset);

        [DllImport(Loader)]
        public static extern int vkBindBufferMemory(IntPtr device, ulong buffer, ulong memory, ulong offset);

        [DllImport(Loader)]
        public static extern int vkMapMemory(
            IntPtr device, ulong memory, ulong offset, ulong size, uint flags, out IntPtr data);

        [DllImport(Loader)]
        public static extern int vkResetCommandPool(IntPtr device, ulong pool, uint flags);

        [DllImport(Loader)]
        public static extern int vkBeginCommandBuffer(IntPtr commands, BeginInfo* info);

        [DllImport(Loader)]
        public static extern int vkEndCommandBuffer(IntPtr commands);

        [DllImport(Loader)]
        public static extern void vkCmdClearColorImage(
            IntPtr commands, ulong image, int layout, Float4* color, uint count, ImageRange* ranges);

        [DllImport(Loader)]
        public static extern void vkCmdCopyImageToBuffer(
            IntPtr commands, ulong image, int layout, ulong buffer, uint count, ImageCopy* regions);

        [DllImport(Loader)]
        public static extern int vkQueueSubmit(IntPtr queue, uint count, SubmitInfo* submits, ulong fence);

        [DllImport(Loader)]
        public static extern int vkQueueWaitIdle(IntPtr queue);

        [DllImport(Loader)]
        public static extern void vkDestroyImage(IntPtr device, ulong image, void* allocator);

        [DllImport(Loader)]
        public static extern void vkDestroyBuffer(IntPtr device, ulong buffer, void* allocator);

        [DllImport(Loader)]
        public static extern void vkFreeMemory(IntPtr device, ulong memory, void* allocator);

        [DllImport(Loader)]
        public static extern void vkDestroyCommandPool(IntPtr device, ulong pool, void* allocator);

        [DllImport(Loader)]
        public static extern void vkDestroyDevice(IntPtr device, void* allocator);

        [DllImport(Loader)]
        public static extern void vkDestroyInstance(IntPtr instance, void* allocator);

        [DllImport(Loader)]
        public static extern void vkCmdPipelineBarrier(
            IntPtr commands, uint fromStages, uint toStages, uint flags, uint memoryCount, MemoryBarrier* memory,
            uint bufferCount, void* buffers, uint imageCount, ImageBarrier* images);

#pragma warning disable CS0649 // Zero is the right value of the fields that the sample leaves alone.
        public struct ApplicationInfo
        {
            public Type Type;
            public IntPtr Next, Name;
            public uint Version;
            public IntPtr Engine;
            public uint EngineVersion, ApiVersion;
        }

        public struct InstanceInfo
        {
            public Type Type;
            public IntPtr Next;
            public uint Flags;
            public ApplicationInfo* Application;
            public Names Layers, Extensions;
        }

        public struct Names { public uint Count; public IntPtr Values; }

        public struct QueueFamily { public uint Flags, Count, TimestampBits, Width, Height, Depth; }

        public struct QueueInfo
        {
            public Type Type;
            public IntPtr Next;
            public uint Flags, Family, Count;
            public float* Priorities;
        }

        public struct DeviceInfo
        {
            public Type Type;
            public IntPtr Next;
            public uint Flags, QueueCount;
            public QueueInfo* Queues;
            public Names Layers, Extensions;
            public IntPtr Features;
        }

        public struct CommandPoolInfo { public Type Type; public IntPtr Next; public uint Flags, Family; }

        public struct CommandBufferInfo
        {
            public Type Type;
            public IntPtr Next;
            public ulong Pool;
            public uint Level, Count;
        }

        public struct ImageInfo
        {
            public Type Type;
            public IntPtr Next;
            public uint Flags, Kind;
            public int Format;
            public uint Width, Height, Depth, Mips, Layers, Samples, Tiling, Usage, Sharing, FamilyCount;
            public IntPtr Families;
            public int Layout;
        }

        public struct BufferInfo
        {
            public Type Type;
            public IntPtr Next;
            public uint Flags;
            public ulong Size;
            public uint Usage, Sharing, FamilyCount;
            public IntPtr Families;
        }

        public struct MemoryNeeds { public ulong Size, Alignment; public uint Types; }

        public struct MemoryProperties
        {
            public uint TypeCount;
            public fixed uint FlagsAndHeaps[64];
            public uint HeapCount;
            public fixed ulong Heaps[32];
        }

        public struct AllocationInfo { public Type Type; public IntPtr Next; public ulong Size; public int MemoryType; }

        public struct BeginInfo { public Type Type; public IntPtr Next; public uint Flags; public IntPtr Inheritance; }

        public struct ImageRange { public uint Aspect, FirstMip, Mips, FirstLayer, Layers; }

        public struct ImageBarrier
        {
            public Type Type;
            public IntPtr Next;
            public uint FromAccess, ToAccess;
            public int FromLayout, ToLayout, FromFamily, ToFamily;
            public ulong Image;
            public ImageRange Range;
        }

        public struct MemoryBarrier { public Type Type; public IntPtr Next; public uint FromAccess, ToAccess; }

        public struct ImageCopy
        {
            public ulong Offset;
            public uint RowLength, RowCount, Aspect, Mip, FirstLayer, Layers, X, Y, Z, Width, Height, Depth;
        }

        public struct SubmitInfo
        {
            public Type Type;
            public IntPtr Next;
            public uint WaitCount;
            public IntPtr Waits, WaitStages;
            public uint Count;
            public IntPtr* Commands;
            public uint SignalCount;
            public IntPtr Signals;
        }
    }
}
