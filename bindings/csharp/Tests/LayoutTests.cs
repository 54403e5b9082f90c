using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;

namespace Mizzle.Tests
{
    internal static class LayoutTests
    {
        private const BindingFlags Fields = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

        public static void EveryStructHasTheSizesAndOffsetsOfC()
        {
            string[] expected = File.ReadAllLines(Environment.GetEnvironmentVariable("MIZZLE_C_LAYOUT"));
            IEnumerable<string> names = expected.Select(line => line.Split(' ', '.')[0]).Distinct();
            string[] actual =
                names.SelectMany(name => Describe(typeof(Native).Assembly.GetType($"Mizzle.{name}", true))).ToArray();
            Assert.That(expected.Contains("RecordDesc.Size 0 4"), "the C compiler described the header");
            Assert.Equal(string.Join(", ", expected.Except(actual).Concat(actual.Except(expected))), "");
        }

        public static void EveryFunctionIsExported()
        {
            foreach (MethodInfo function in typeof(Native).GetMethods(BindingFlags.Public | BindingFlags.Static))
                Marshal.Prelink(function);
            Assert.Equal(Native.LoadedAbiVersion(), Native.AbiVersion);
        }

        public static void DefaultsAreTheLibrarys()
        {
            Assert.Equal(FluidLook.Default.RefractiveIndex, 1.333f);
            Assert.Equal(FluidLook.Default.Blend, Blend.Refract);
            Assert.That(ViewDesc.Default.Culling && !ViewDesc.Default.Timing, "a view culls and does not time");
            Assert.Equal(LensDesc.Default.Gravity.Y, -1f);
        }

        public static void ArraysInStructsCheckTheirBounds()
        {
            Lighting lighting = default;
            lighting.Ambient[8] = new Float3(1, 2, 3);
            Assert.Equal(lighting.Ambient[8][2], 3f);
            Assert.Throws<IndexOutOfRangeException>(() => lighting.Ambient[9] = default);
            Assert.Throws<IndexOutOfRangeException>(() => lighting.Up[-1] = 0);
        }

        private static IEnumerable<string> Describe(Type type)
        {
            // Only a blittable value can be pinned, and then its managed layout is the marshalled one.
            GCHandle.Alloc(Activator.CreateInstance(type), GCHandleType.Pinned).Free();
            yield return $"{type.Name} {Marshal.SizeOf(type)}";
            foreach (FieldInfo field in type.GetFields(Fields))
            {
                string name = char.ToUpperInvariant(field.Name[0]) + field.Name.Substring(1);
                Type own = field.FieldType.IsEnum ? Enum.GetUnderlyingType(field.FieldType) : field.FieldType;
                int size = own.IsPointer ? IntPtr.Size : Marshal.SizeOf(own);
                yield return $"{type.Name}.{name} {Marshal.OffsetOf(type, field.Name)} {size}";
            }
        }
    }
}
