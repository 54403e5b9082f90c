using System;
using System.Linq;

namespace Mizzle.Tests
{
    internal static unsafe class PushTests
    {
        private static readonly Grain[] Grains =
        {
            new Grain { Position = new Float3(1, 2, 3), Radius = 0.25f, Color = new Float4(0.5f, 0.25f, 1, 1) },
            new Grain { Position = new Float3(4, 5, 6), Radius = 0.5f, Color = new Float4(1, 0, 0.5f, 0.5f) },
            new Grain { Position = new Float3(7, 8, 9), Radius = 0.75f, Color = new Float4(0, 1, 0, 1) },
        };

        public static void FieldsOfStructsArriveFromArraysAndPointers(Rig rig)
        {
            fixed (Grain* native = Grains)
            {
                rig.Actor.Push(new Particles
                {
                    Count = 3,
                    Positions = Values.Of(Grains),
                    Radii = Values.At(native, 3, sizeof(Grain), offset: 12),
                    Colors = Values.Of<Grain>(Grains.AsSpan(), offset: 16),
                });
            }
            Grain[] received = rig.Received()
                .Select(at => new Grain { Position = at.Position, Radius = at.Radius, Color = at.Color }).ToArray();
            Assert.That(received.SequenceEqual(Grains), "the library holds what was pushed");
        }

        public static void BothKindsOfAnisotropyAndBytesOfColourArrive(Rig rig)
        {
            Float4[] x = { new Float4(1, 0, 0, 1) }, y = { new Float4(0, 1, 0, 2) }, z = { new Float4(0, 0, 1, 4) };
            var axes = new Particles { Count = 1, Positions = Values.Of(Grains) };
            axes.ColorsSrgb = Values.Of(new[] { 0xff0000bcu });
            axes.Axis0 = Values.Of(x);
            axes.Axis1 = Values.Of(y);
            axes.Axis2 = Values.Of(z);
            rig.Actor.Push(axes);
            MeshVertex vertex = rig.Received()[0];
            Assert.Equal((vertex.T0.W, vertex.T1.W, vertex.T2.W), (1f, 2f, 4f));
            Assert.Near(vertex.Color.X, 0.503);

            var oriented = new Particles { Count = 1, Positions = Values.Of(Grains) };
            oriented.Orientations = Values.Of(new[] { new Float4(0, 0, 0, 1) });
            oriented.PrincipalRadii = Values.Of(Grains);
            rig.Actor.Push(oriented);
            vertex = rig.Received()[0];
            Assert.Equal((vertex.T0.W, vertex.T1.W, vertex.T2.W), (1f, 2f, 3f));
        }

        public static void ActiveIndicesChooseParticles(Rig rig)
        {
            void Push(params int[] active) =>
                rig.Actor.Push(new Particles { Count = 3, Positions = Values.Of(Grains), Radius = 1, Active = active });

            Push(2, 0);
            Assert.Equal(string.Join(" ", rig.Received().Select(vertex => vertex.Position.X)), "7 1");
            Assert.Throws<MizzleException>(() => Push(-1), "active");
            Assert.Throws<MizzleException>(() => Push(3), "active");
            Push();
            Assert.Equal(rig.Received().Length, 0);
        }

        public static void ShortArraysAreRefusedAndChangeNothing(Rig rig)
        {
            void Push(int count, float[] radii, int offset) => rig.Actor.Push(
                new Particles { Count = count, Positions = Values.Of(Grains, offset), Radii = Values.Of(radii) });

            float[] three = { 1, 1, 1 };
            Push(3, three, 0);
            Assert.Throws<ArgumentException>(() =>
                Push(4, three, 0), "Positions needs 4 values of 12 bytes, but has 3");
            Assert.Throws<ArgumentException>(() => Push(3, new float[2], 0), "Radii");
            Assert.Throws<ArgumentException>(() => Push(3, null, 0), "Radii");
            Assert.Throws<ArgumentException>(() => Push(2, three, 24), "Positions");
            Assert.Throws<ArgumentException>(() => Push(-1, three, 0), "Count");
            Assert.Throws<ArgumentOutOfRangeException>(() => Push(1, three, 32));
            Assert.Throws<MizzleException>(() => rig.Actor.Push(new Particles { Count = 1, Radius = 1 }), "positions");
            Assert.Equal(rig.Received().Length, 3);
            Push(0, null, 0);
            Assert.Equal(rig.Received().Length, 0);
        }

        public static void AMatrixPlacesAnActor(Rig rig)
        {
            Float16 matrix = default;
            (matrix[1], matrix[4], matrix[10], matrix[12], matrix[14], matrix[15]) = (2, -2, 2, 10, 30, 1);
            ActorDesc desc = Rig.ActorWith(rig.Look.Id);
            desc.SetTransform(matrix);
            rig.Actor.Update(desc);
            rig.Actor.Push(new Particles { Count = 1, Positions = Values.Of(Grains), Radius = 1 });
            Assert.Equal(rig.Received()[0].Position, new Float3(6, 2, 36));
        }

        private struct Grain
        {
            public Float3 Position;
            public float Radius;
            public Float4 Color;
        }
    }
}
