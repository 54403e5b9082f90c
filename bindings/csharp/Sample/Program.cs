using System;
using System.IO;
using System.Runtime.InteropServices;
using System.Text;

namespace Mizzle.Sample
{
    /// <summary>Draws the shipped wave as water, and saves it as a PNG file.</summary>
    public static class Program
    {
        public static int Main(string[] arguments)
        {
            if (arguments.Length != 2)
            {
                Console.Error.WriteLine("Usage: Sample assets/dambreak_wave.ply PICTURE.png");
                return 1;
            }
            using var gpu = new Gpu(640, 360);
            DrawWave(gpu, arguments[0]);
            Png.Save(gpu, arguments[1]);
            Console.WriteLine($"Saved {arguments[1]}");
            return 0;
        }

        public static void DrawWave(Gpu gpu, string path)
        {
            // Once: a context on the engine's device, an actor that looks like water, and a view for the camera.
            using Context context = gpu.CreateContext();
            using Look water = context.CreateLook(FluidLook.Default);
            ActorDesc settings = ActorDesc.Default;
            settings.Look = water.Id;
            using Actor actor = context.CreateActor(settings);
            using View view = context.CreateView(ViewDesc.Default);

            // After each step of the simulation, from any thread.
            ReadOnlySpan<Particle> wave = ReadWave(path);
            actor.Push(new Particles
            {
                Count = wave.Length,
                Positions = Values.Of(wave),
                Radii = Values.Of(wave, offset: 12),
            });
            context.Commit();

            // Each frame, outside a render pass.
            RecordDesc record = gpu.BeginFrame(background: default);
            record.View = view.Id;
            Cameras.LookAt(ref record.Camera, new Double3(-0.9, 1.35, 3.2), new Double3(0.55, 0.75, 0));
            Cameras.Perspective(ref record.Camera, degrees: 42, (double)gpu.Width / gpu.Height, near: 0.1f);
            context.Record(record);
            gpu.EndFrame();
        }

        /// <summary>Reads only binary PLY files with the properties of <see cref="Particle"/>.</summary>
        private static ReadOnlySpan<Particle> ReadWave(string path)
        {
            byte[] file = File.ReadAllBytes(path);
            byte[] headerEnd = Encoding.ASCII.GetBytes("property float vz\nend_header\n");
            int end = file.AsSpan().IndexOf(headerEnd);
            if (end < 0)
                throw new InvalidDataException($"{path} is not laid out as the shipped wave is.");
            return MemoryMarshal.Cast<byte, Particle>(file.AsSpan(end + headerEnd.Length));
        }

        [StructLayout(LayoutKind.Sequential)]
        private struct Particle
        {
            public Float3 Position;
            public float Radius;
            public Float3 Velocity;
        }
    }
}
