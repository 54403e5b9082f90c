using System;
using System.Diagnostics;
using System.Linq;
using System.Runtime.InteropServices;
using Mizzle.Sample;

namespace Mizzle.Bench
{
    /// <summary>Times pushes from C# and from C in turn, with the same actors and the same memory.</summary>
    internal static unsafe class Program
    {
        private const double WarmUpSeconds = 1;
        private const int Rounds = 401;

        private static void Main()
        {
            using var gpu = new Gpu(1, 1);
            Console.WriteLine("| Actors | Particles in each | C, ms | C#, ms | Ratio |\n|--:|--:|--:|--:|--:|");
            Measure(gpu, 100, 1000);
            Measure(gpu, 1, 1000000);
        }

        private static void Measure(Gpu gpu, int actorCount, int count)
        {
            using Context context = gpu.CreateContext();
            ActorDesc desc = ActorDesc.Default;
            desc.Look = context.CreateLook(FluidLook.Default).Id;
            Actor[] actors = Enumerable.Range(0, actorCount).Select(_ => context.CreateActor(desc)).ToArray();
            ActorId[] ids = actors.Select(actor => actor.Id).ToArray();
            Float3[] positions = Enumerable.Range(0, actorCount * count)
                .Select(at => new Float3(at % 97, at % 89, at % 83)).ToArray();

            void FromC()
            {
                fixed (ActorId* first = ids)
                fixed (Float3* data = positions)
                    MizzleException.Check(push_all(context.Id, first, (uint)actorCount, data, (uint)count));
            }

            void FromCSharp()
            {
                for (int index = 0; index < actors.Length; index++)
                {
                    var own = new ReadOnlySpan<Float3>(positions, index * count, count);
                    actors[index].Push(new Particles { Count = count, Positions = Values.Of(own), Radius = 0.01f });
                }
            }

            Action[] sides = { FromC, FromCSharp };
            for (var clock = Stopwatch.StartNew(); clock.Elapsed.TotalSeconds < WarmUpSeconds;)
                Array.ForEach(sides, side => Time(context, side));

            double[][] times = { new double[Rounds], new double[Rounds] };
            for (int round = 0; round < Rounds; round++)
            {
                // Each side goes first in every other round, so that neither always meets the same buffers.
                for (int side = round % 2, turn = 0; turn < 2; side = 1 - side, turn++)
                    times[side][round] = Time(context, sides[side]);
            }
            double c = Median(times[0]), sharp = Median(times[1]);
            Console.WriteLine($"| {actorCount} | {count} | {c:F3} | {sharp:F3} | {sharp / c:F2} |");
        }

        private static double Time(Context context, Action push)
        {
            long start = Stopwatch.GetTimestamp();
            push();
            long ticks = Stopwatch.GetTimestamp() - start;
            context.Commit();
            return 1000.0 * ticks / Stopwatch.Frequency;
        }

        private static double Median(double[] values) => values.OrderBy(value => value).ElementAt(values.Length / 2);

        [DllImport("pushes", CallingConvention = CallingConvention.Cdecl)]
        private static extern Result push_all(
            ContextId context, ActorId* actors, uint actorCount, Float3* positions, uint count);
    }
}
