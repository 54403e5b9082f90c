using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Mizzle
{
    /// <summary>One value for each particle: a whole array, or one field of an array of structs.</summary>
    public readonly unsafe ref struct Values
    {
        private readonly ReadOnlySpan<byte> elements;
        private readonly int stride, offset;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private Values(ReadOnlySpan<byte> elements, int stride, int offset)
        {
            if (offset < 0 || offset >= stride)
                ThrowOutside(offset, stride);
            this.elements = elements;
            this.stride = stride;
            this.offset = offset;
        }

        internal bool IsGiven => stride != 0;

        /// <summary>The values that lie <paramref name="offset"/> bytes into each element of an array.</summary>
        public static Values Of<T>(T[] items, int offset = 0)
            where T : unmanaged => Of(new ReadOnlySpan<T>(items), offset);

        /// <summary>The values that lie <paramref name="offset"/> bytes into each element of a span.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static Values Of<T>(ReadOnlySpan<T> items, int offset = 0)
            where T : unmanaged => new Values(MemoryMarshal.AsBytes(items), sizeof(T), offset);

        /// <summary>
        /// The values in <paramref name="count"/> elements of <paramref name="stride"/> bytes of native memory.
        /// </summary>
        public static Values At(void* elements, int count, int stride, int offset = 0)
        {
            if (elements == null && count != 0)
                throw new ArgumentNullException(nameof(elements));
            return new Values(new ReadOnlySpan<byte>(elements, checked(count * stride)), stride, offset);
        }

        /// <summary>The first element, for the <c>fixed</c> statement.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public ref readonly byte GetPinnableReference() => ref MemoryMarshal.GetReference(elements);

        /// <summary>Describes the pinned values, if there are enough of <paramref name="size"/> bytes.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal void Describe(ref RawArray array, byte* pinned, int count, int size, string name)
        {
            if (!IsGiven || count == 0)
                return;
            if (size > stride - offset || (long)count * stride > elements.Length)
                ThrowTooShort(count, size, name);
            array.Data = pinned + offset;
            array.Stride = (UIntPtr)(uint)stride;
        }

        private static void ThrowOutside(int offset, int stride) =>
            throw new ArgumentOutOfRangeException(nameof(offset), $"{offset} is not inside {stride} bytes.");

        private void ThrowTooShort(int count, int size, string name) => throw new ArgumentException(
            $"Particles.{name} needs {count} values of {size} bytes, "
            + $"but has {elements.Length / stride} of {stride - offset}.");
    }
}
