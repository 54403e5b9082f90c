using System;
using System.Text;
using static Mizzle.Sample.Vulkan;
using Type = Mizzle.Sample.Vulkan.Type;

namespace Mizzle.Sample
{
    /// <summary>A Vulkan 1.1 device with one picture, which stands in for an engine.</summary>
    public sealed unsafe partial class Gpu : IDisposable
    {
        private const uint Usage =
            UsageColorAttachment | UsageSampled | UsageStorage | UsageTransferSource | UsageTransferDestination;

        private readonly IntPtr instance, physicalDevice, device, queue, commands, mapped;
        private readonly uint family;
        private readonly ulong pool, image, imageMemory, buffer, bufferMemory;
        private ulong frame;

        public Gpu(uint width, uint height)
        {
            (Width, Height) = (width, height);
            var application = new ApplicationInfo { Type = Type.Application, ApiVersion = Version11 };
            var instanceInfo = new InstanceInfo { Type = Type.Instance, Application = &application };
            Check(vkCreateInstance(&instanceInfo, null, out instance));
            uint count = 1;
            Check(vkEnumeratePhysicalDevices(instance, ref count, out physicalDevice));
            if (count == 0)
                throw new InvalidOperationException("Vulkan has no device.");

            family = FindQueueFamily();
            float priority = 1;
            var queueInfo = new QueueInfo { Type = Type.Queue, Family = family, Count = 1, Priorities = &priority };
            var deviceInfo = new DeviceInfo { Type = Type.Device, QueueCount = 1, Queues = &queueInfo };
            Check(vkCreateDevice(physicalDevice, &deviceInfo, null, out device));
            vkGetDeviceQueue(device, family, 0, out queue);
            var poolInfo = new CommandPoolInfo { Type = Type.CommandPool, Family = family };
            Check(vkCreateCommandPool(device, &poolInfo, null, out pool));
            var commandsInfo = new CommandBufferInfo { Type = Type.CommandBuffer, Pool = pool, Count = 1 };
            Check(vkAllocateCommandBuffers(device, &commandsInfo, out commands));

            var imageInfo = new ImageInfo { Type = Type.Image, Kind = 1, Format = FormatRgba16F, Usage = Usage };
            (imageInfo.Width, imageInfo.Height) = (width, height);
            imageInfo.Depth = imageInfo.Mips = imageInfo.Layers = imageInfo.Samples = 1;
            Check(vkCreateImage(device, &imageInfo, null, out image));
            vkGetImageMemoryRequirements(device, image, out MemoryNeeds needs);
            imageMemory = Allocate(needs, 0);
            Check(vkBindImageMemory(device, image, imageMemory, 0));

            var bufferInfo = new BufferInfo
            {
                Type = Type.Buffer,
                Size = 8UL * width * height,
                Usage = UsageTransferDestination,
            };
            Check(vkCreateBuffer(device, &bufferInfo, null, out buffer));
            vkGetBufferMemoryRequirements(device, buffer, out needs);
            bufferMemory = Allocate(needs, MemoryHostVisibleAndCoherent);
            Check(vkBindBufferMemory(device, buffer, bufferMemory, 0));
            Check(vkMapMemory(device, bufferMemory, 0, bufferInfo.Size, 0, out mapped));
        }

        public uint Width { get; }

        public uint Height { get; }

        private IntPtr Loader => vkGetInstanceProcAddr(instance, Encoding.ASCII.GetBytes("vkGetInstanceProcAddr\0"));

        public Context CreateContext()
        {
            ContextDesc desc = ContextDesc.Default;
            desc.Vulkan.GetInstanceProcAddr = Loader;
            desc.Vulkan.Instance = instance;
            desc.Vulkan.PhysicalDevice = physicalDevice;
            desc.Vulkan.Device = device;
            desc.Vulkan.QueueFamilyIndex = family;
            return Context.Create(desc);
        }

        /// <summary>Clears the picture, and describes the frame but for its view and camera.</summary>
        public RecordDesc BeginFrame(Float4 background)
        {
            Check(vkResetCommandPool(device, pool, 0));
            var begin = new BeginInfo { Type = Type.Begin };
            Check(vkBeginCommandBuffer(commands, &begin));
            var barrier = new ImageBarrier
            {
                Type = Type.ImageBarrier,
                ToAccess = AccessTransferWrite,
                ToLayout = LayoutTransferDestination,
                Image = image,
                Range = new ImageRange { Aspect = AspectColor, Mips = 1, Layers = 1 },
            };
            vkCmdPipelineBarrier(commands, StageTop, StageTransfer, 0, 0, null, 0, null, 1, &barrier);
            vkCmdClearColorImage(commands, image, LayoutTransferDestination, &background, 1, &barrier.Range);

            RecordDesc record = RecordDesc.Default;
            record.CommandBuffer = commands;
            record.FinishedFrame = frame;
            record.Frame = ++frame;
            record.ColorTarget.Image = image;
            record.ColorTarget.Format = FormatRgba16F;
            record.ColorTarget.Usage = Usage;
            record.ColorTarget.Width = Width;
            record.ColorTarget.Height = Height;
            record.ColorTarget.EntryLayout = LayoutTransferDestination;
            record.ColorTarget.ExitLayout = LayoutTransferSource;
            return record;
        }

        /// <summary>Submits the frame and waits for it.</summary>
        public void EndFrame()
        {
            var copy = new ImageCopy { Aspect = AspectColor, Layers = 1, Width = Width, Height = Height, Depth = 1 };
            vkCmdCopyImageToBuffer(commands, image, LayoutTransferSource, buffer, 1, &copy);
            Submit();
        }

        /// <summary>A linear pixel of the last frame, counted from the top left.</summary>
        public Float3 Pixel(int x, int y)
        {
            var halves = new Span<ushort>((void*)mapped, (int)(4 * Width * Height)).Slice(4 * (y * (int)Width + x));
            return new Float3(Widen(halves[0]), Widen(halves[1]), Widen(halves[2]));
        }

        public void Dispose()
        {
            vkDestroyImage(device, image, null);
            vkDestroyBuffer(device, buffer, null);
            vkFreeMemory(device, imageMemory, null);
            vkFreeMemory(device, bufferMemory, null);
            vkDestroyCommandPool(device, pool, null);
            vkDestroyDevice(device, null);
            vkDestroyInstance(instance, null);
        }

        /// <summary>A finite half as a float. Mono has no type for it.</summary>
        private static float Widen(ushort half)
        {
            int exponent = half >> 10 & 31, fraction = half & 1023;
            double size = exponent == 0 ? fraction * Math.Pow(2, -24) : (1024 + fraction) * Math.Pow(2, exponent - 25);
            return (float)(half >> 15 == 0 ? size : -size);
        }

        private void Submit()
        {
            var barrier = new MemoryBarrier
            {
                Type = Type.MemoryBarrier,
                FromAccess = AccessTransferWrite,
                ToAccess = AccessHostRead,
            };
            vkCmdPipelineBarrier(commands, StageTransfer, StageHost, 0, 1, &barrier, 0, null, 0, null);
            Check(vkEndCommandBuffer(commands));
            IntPtr recorded = commands;
            var submit = new SubmitInfo { Type = Type.Submit, Count = 1, Commands = &recorded };
            Check(vkQueueSubmit(queue, 1, &submit, 0));
            Check(vkQueueWaitIdle(queue));
        }

        private uint FindQueueFamily()
        {
            uint count = 16;
            QueueFamily* families = stackalloc QueueFamily[16];
            vkGetPhysicalDeviceQueueFamilyProperties(physicalDevice, ref count, families);
            for (uint index = 0; index < count; index++)
            {
                if ((families[index].Flags & QueueGraphicsAndCompute) == QueueGraphicsAndCompute)
                    return index;
            }
            throw new InvalidOperationException("The first Vulkan device cannot draw.");
        }

        private ulong Allocate(MemoryNeeds needs, uint flags)
        {
            MemoryProperties offer;
            vkGetPhysicalDeviceMemoryProperties(physicalDevice, &offer);
            for (int type = 0; type < offer.TypeCount; type++)
            {
                if ((needs.Types >> type & 1) == 0 || (offer.FlagsAndHeaps[2 * type] & flags) != flags)
                    continue;
                var info = new AllocationInfo { Type = Type.Allocation, Size = needs.Size, MemoryType = type };
                Check(vkAllocateMemory(device, &info, null, out ulong memory));
                return memory;
            }
            throw new InvalidOperationException("Vulkan has no suitable memory.");
        }
    }
}
