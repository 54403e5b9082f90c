using System;
using Unity.Collections;
using UnityEngine;
using UnityEngine.Rendering;

namespace Mizzle
{
    /// <summary>Between Unity's types and Mizzle's.</summary>
    public static class Conversions
    {
        /// <summary>
        /// The values that lie <paramref name="offset"/> bytes into each element. Jobs that write them must be
        /// complete.
        /// </summary>
        public static Values AsValues<T>(this NativeArray<T> items, int offset = 0)
            where T : unmanaged => Values.Of(items.AsReadOnlySpan(), offset);

        /// <summary>
        /// The values that lie <paramref name="offset"/> bytes into each element of a structured or raw buffer. Its
        /// native
        /// pointer is fetched each frame, which waits for the render thread, unless it is
        /// <paramref name="writtenOnlyByGpu"/>.
        /// </summary>
        public static BufferArray AsArray(this GraphicsBuffer buffer, int offset = 0, bool writtenOnlyByGpu = false) =>
            new BufferArray
            {
                Buffer = BufferTable.Name(buffer, writtenOnlyByGpu),
                Offset = (uint)offset,
                Stride = (uint)buffer.stride,
            };

        /// <summary>The same components.</summary>
        public static Float2 ToFloats(this Vector2 value) => new Float2(value.x, value.y);

        /// <summary>The same components.</summary>
        public static Float3 ToFloats(this Vector3 value) => new Float3(value.x, value.y, value.z);

        /// <summary>The same components.</summary>
        public static Float4 ToFloats(this Vector4 value) => new Float4(value.x, value.y, value.z, value.w);

        internal static Vector2 ToVector(this Float2 value) => new Vector2(value.X, value.Y);

        internal static Vector3 ToVector(this Float3 value) => new Vector3(value.X, value.Y, value.Z);

        internal static Vector4 ToVector(this Float4 value) => new Vector4(value.X, value.Y, value.Z, value.W);

        /// <summary>Both count down each column in turn.</summary>
        internal static Float16 ToFloats(this Matrix4x4 matrix)
        {
            Float16 floats = default;
            for (int index = 0; index < Float16.Length; index++)
                floats[index] = matrix[index];
            return floats;
        }

        /// <summary>From the world less a camera's origin to the world.</summary>
        internal static Matrix4x4 ToTranslation(this Double3 origin) =>
            Matrix4x4.Translate(new Vector3((float)origin.X, (float)origin.Y, (float)origin.Z));

        internal static unsafe void Issue(this CommandBuffer commands, PluginEvent own) =>
            commands.IssuePluginEventAndData((IntPtr)own.Callback, own.EventId, (IntPtr)own.Data);

        // The inspector's colours are sRGB-encoded in every project, and Mizzle's are linear.
        internal static Color ToColor(this Float3 linear) => new Color(linear.X, linear.Y, linear.Z, 1).gamma;

        internal static Color ToColor(this Float4 linear) => new Color(linear.X, linear.Y, linear.Z, linear.W).gamma;

        internal static Float3 ToLinear3(this Color color) => color.linear.Rgb();

        internal static Float4 ToLinear4(this Color color)
        {
            Color linear = color.linear;
            return new Float4(linear.r, linear.g, linear.b, linear.a);
        }

        internal static Float3 Rgb(this Color color) => new Float3(color.r, color.g, color.b);
    }
}
