using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Mizzle
{
    /// <summary>One value for each particle: a whole array, or one field of an array of structs.</summary>
    public readonly unsafe ref struct Values
    {
        private readonly ReadOnlySpan<byte> first;
        private readonly long length;
        private readonly int stride;

        private Values(ReadOnlySpan<byte> first, int count, int stride, int offset)
        {
            if (offset < 0 || offset >= stride)
                throw new ArgumentOutOfRangeException(nameof(offset), $"{offset} is not inside {stride} bytes.");
            this.first = count == 0 ? default : first.Slice(offset);
            this.stride = stride;
            length = (long)count * stride - offset;
        }

        /// <summary>The values that lie <paramref name="offset"/> bytes into each element of an array.</summary>
        public static Values Of<T>(T[] items, int offset = 0)
            where T : unmanaged => Of(new ReadOnlySpan<T>(items), offset);

        /// <summary>The values that lie <paramref name="offset"/> bytes into each element of a span.</summary>
        public static Values Of<T>(ReadOnlySpan<T> items, int offset = 0)
            where T : unmanaged
        {
            var first = MemoryMarshal.AsBytes(items.IsEmpty ? items : items.Slice(0, 1));
            return new Values(first, items.Length, sizeof(T), offset);
        }

        /// <summary>
        /// The values in <paramref name="count"/> elements of <paramref name="stride"/> bytes of native memory.
        /// </summary>
        public static Values At(void* elements, int count, int stride, int offset = 0)
        {
            if (elements == null && count != 0)
                throw new ArgumentNullException(nameof(elements));
            return new Values(new ReadOnlySpan<byte>(elements, Math.Max(stride, 0)), count, stride, offset);
        }

        /// <summary>The first value, for the <c>fixed</c> statement.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public ref readonly byte GetPinnableReference() =>
            ref MemoryMarshal.GetReference(first);

        /// <summary>
        /// Describes the pinned values, if they are <paramref name="count"/> of <paramref name="size"/> bytes.
        /// </summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal void Describe(ref RawArray array, byte* pinned, int count, int size, string name)
        {
            if (stride == 0 || count == 0)
                return;
            if (size > first.Length || (long)(count - 1) * stride + size > length)
                ThrowTooShort(count, size, name);
            array.Data = pinned;
            array.Stride = (UIntPtr)(uint)stride;
        }

        private void ThrowTooShort(int count, int size, string name) => throw new ArgumentException(
            $"Particles.{name} needs {count} values of {size} bytes, "
            + $"but has {(length + stride - 1) / stride} of {first.Length}.");
    }
}
