using System;
using System.IO;
using System.Runtime.InteropServices;
using Mizzle.Sample;

namespace Mizzle.Tests
{
    internal static class FrameTests
    {
        private const string Flat =
            "fn shade(surface: Surface) -> vec4f { return parameter(0) * sample_texture(0, vec2f(0.5), 0.0); }";

        public static void TheSamplesLinearPictureIsTheHarnesssBitForBit()
        {
            using var gpu = new Gpu(640, 360);
            Sample.Program.DrawWave(gpu, "assets/dambreak_wave.ply");
            byte[] file = File.ReadAllBytes(Environment.GetEnvironmentVariable("MIZZLE_HARNESS_PICTURE"));
            Span<Float3> expected = MemoryMarshal.Cast<byte, Float3>(file.AsSpan(file.Length - 640 * 360 * 12));
            int differing = 0;
            for (int index = 0; index < expected.Length; index++)
            {
                Float3 ours = gpu.Pixel(index % 640, 359 - index / 640), theirs = expected[index];
                differing += (ours.X, ours.Y, ours.Z) == (theirs.X, theirs.Y, theirs.Z) ? 0 : 1;
            }
            Assert.Equal(differing, 0);
        }

        public static void AShadingFunctionGetsItsParametersAndTextures(Rig rig)
        {
            using (TextureMap yellow = rig.Context.CreateTexture(1, 1, new byte[] { 255, 255, 0, 255 }, PixelKind.Data))
                rig.Look.SetShading(Flat, new[] { new Float4(0.25f, 0.5f, 1, 1) }, new[] { yellow.Id });
            rig.Actor.Push(new Particles { Count = 1, Positions = Values.Of(new Float3[1]), Radius = 1 });
            rig.Draw();
            Assert.Equal(rig.Gpu.Pixel(16, 16), new Float3(0.25f, 0.5f, 0));
            rig.Look.SetShading(null);
            rig.Draw();
            Assert.That(rig.Gpu.Pixel(16, 16).Z > 0, "Mizzle's own shading is back");
        }

        public static void AViewFromFarOutSeesTheSame(Rig rig)
        {
            ActorDesc desc = Rig.ActorWith(rig.Look.Id);
            desc.Translation = new Double3(100002, 2, 0);
            rig.Actor.Update(desc);
            rig.Actor.Push(new Particles { Count = 1, Positions = Values.Of(new Float3[1]), Radius = 0.3f });
            RecordDesc record = rig.Begin();
            Float16 view = record.Camera.View;
            (view[12], view[14]) = (-100000, -4);
            record.Camera.SetView(view, new Double3(100000, 0, 4));
            rig.End(record);
            Assert.Equal((record.Camera.View[12], record.Camera.View[14]), (0f, 0f));
            Assert.That(rig.Gpu.Pixel(24, 8).X > 0
                && rig.Gpu.Pixel(16, 16).X == 0, "the particle is up and to the right");
        }

        public static void StatisticsNameTheirPasses(Rig rig)
        {
            ViewDesc desc = ViewDesc.Default;
            desc.Timing = true;
            rig.View.Update(desc);
            Float3[] positions = { default, new Float3(float.NaN, 0, 0) };
            rig.Actor.Push(new Particles { Count = 2, Positions = Values.Of(positions), Radius = 1 });
            rig.Draw();
            rig.Context.FrameFinished(1);
            ViewStats stats = rig.View.Stats();
            Assert.Equal((stats.Particles, stats.Skipped), (2u, 1u));
            Assert.That(stats.PassCount > 1 && stats.Passes[1].Name.Length is > 0 and < 28, "a pass has a name");
        }

        public static void AFrameAllocatesNothing(Rig rig)
        {
            var (positions, parameters, vertices) = (new Float3[10], new Float4[1], new MeshVertex[40]);
            int[] active = { 1, 2 };
            using Lens lens = rig.Context.CreateLens(LensDesc.Default);

            long Frame()
            {
                long before = GC.GetAllocatedBytesForCurrentThread();
                var particles = new Particles
                {
                    Count = 10,
                    Positions = Values.Of(positions),
                    Radius = 0.1f,
                    Active = active,
                };
                rig.Look.Update(ImpostorLook.Default);
                rig.Look.SetShading(Flat, parameters);
                rig.Actor.Update(Rig.ActorWith(rig.Look.Id));
                rig.Actor.Push(particles);
                lens.Push(particles);
                lens.Advance(0.01);
                rig.View.Update(ViewDesc.Default);
                rig.Draw();
                rig.Actor.WriteMesh(vertices, default);
                rig.View.Stats();
                return GC.GetAllocatedBytesForCurrentThread() - before;
            }

            Assert.That(Frame() > 0, "the count sees the first frame encode its source");
            Assert.Equal(Frame() + Frame() + Frame(), 0);
        }
    }
}
