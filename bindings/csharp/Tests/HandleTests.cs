using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Mizzle.Tests
{
    internal static unsafe class HandleTests
    {
        private static readonly byte[] White = { 255, 255, 255, 255 };

        public static void ARefusalCarriesTheLibrarysMessage(Rig rig)
        {
            FluidLook look = FluidLook.Default;
            look.Smoothness = 7;
            Assert.Equal(Assert.Throws<MizzleException>(() => rig.Look.Update(look), "smoothness").Result,
                Result.InvalidArgument);
            Assert.Throws<MizzleException>(() => rig.Context.CreateLook(default(FluidLook)), "size");
            Assert.Throws<MizzleException>(() =>
                rig.Look.SetShading("fn shade(surface: Surface) -> vec4f { return größe; }"), "größe");
            Assert.Throws<ArgumentException>(() => rig.Look.SetShading("a\0b"), "zero");
            Assert.Throws<ArgumentException>(() => rig.Context.CreateTexture(2, 2, White, PixelKind.Color), "4 bytes");
        }

        public static void ADisposedHandleThrows(Rig rig)
        {
            rig.Actor.Dispose();
            rig.Actor.Dispose();
            Assert.Throws<ObjectDisposedException>(() => rig.Actor.Push(default(Particles)), "Actor");
            rig.Context.Dispose();
            Assert.That(rig.View.IsDisposed, "a view goes with its context");
            Assert.Throws<ObjectDisposedException>(() => rig.View.Stats(), "Context");
            rig.View.Dispose();
        }

        public static void HandlesAreDestroyedInEveryOrderOfDisposal(Rig rig)
        {
            int[] orders = { 012, 021, 102, 120, 201, 210 };
            foreach (int order in orders)
            {
                Handle[] chain = Chain(rig.Context, out TextureId texture);
                foreach (int index in new[] { order / 100, order / 10 % 10, order % 10 })
                {
                    Assert.That(Exists(rig.Context, texture), "a texture lives while anything of its chain does");
                    chain[index].Dispose();
                }
                Assert.That(!Exists(rig.Context, texture), $"the order {order} leaves no texture");
            }
        }

        public static void AnUpdateReleasesWhatItReplaces(Rig rig)
        {
            Handle[] chain = Chain(rig.Context, out TextureId texture);
            chain[0].Dispose();
            ((Look)chain[1]).Update(FluidLook.Default);
            Assert.That(!Exists(rig.Context, texture), "a look of another kind lets its texture go");
        }

        public static void AViewKeepsItsLens(Rig rig)
        {
            ViewDesc desc = ViewDesc.Default;
            using (Lens lens = rig.Context.CreateLens(LensDesc.Default))
            {
                desc.Lens = lens.Id;
                rig.View.Update(desc);
            }
            rig.Draw();
            rig.View.Dispose();
            Assert.Equal(Native.LensAdvance(rig.Context.Id, desc.Lens, 1), Result.InvalidHandle);
        }

        public static void CollectedHandlesAreDestroyedAtTheNextCommit(Rig rig)
        {
            TextureId texture = default;
            Collect(() => Chain(rig.Context, out texture));
            Assert.That(Exists(rig.Context, texture), "a finalizer destroys nothing");
            rig.Context.Commit();
            Assert.That(!Exists(rig.Context, texture), "the commit has destroyed the chain");
        }

        public static void FinalizersMayRunAfterTheContextAndTheDevice()
        {
            WeakReference handle = null;
            Collect(() =>
            {
                using var rig = new Rig();
                rig.Draw();
                handle = new WeakReference(rig.View);
            });
            Assert.That(!handle.IsAlive, "the view was collected");
        }

        public static void ThreadsMayCreatePushAndDisposeAtOnce(Rig rig)
        {
            var textures = new TextureId[200];
            Parallel.For(0, textures.Length, index =>
            {
                Handle[] chain = Chain(rig.Context, out textures[index]);
                ((Actor)chain[2]).Push(new Particles { Count = 1, Positions = Values.Of(new Float3[1]), Radius = 1 });
                rig.Context.Commit();
                Parallel.ForEach(chain, handle => handle.Dispose());
            });
            Assert.That(!textures.Any(texture => Exists(rig.Context, texture)), "every chain is gone");
        }

        /// <summary>A texture, a look that has it, and an actor that has the look.</summary>
        private static Handle[] Chain(Context context, out TextureId id)
        {
            TextureMap texture = context.CreateTexture(1, 1, White, PixelKind.Color);
            SoftLook soft = SoftLook.Default;
            id = soft.Texture = texture.Id;
            Look look = context.CreateLook(soft);
            return new Handle[] { texture, look, context.CreateActor(Rig.ActorWith(look.Id)) };
        }

        private static bool Exists(Context context, TextureId texture)
        {
            SoftLook soft = SoftLook.Default;
            soft.Texture = texture;
            LookId look;
            return Native.LookCreateSoft(context.Id, &soft, &look) == Result.Ok
                && Native.LookDestroy(context.Id, look) == Result.Ok;
        }

        /// <summary>
        /// Makes garbage on a thread of its own, since Mono takes stale words on a stack for references.
        /// </summary>
        private static void Collect(ThreadStart make)
        {
            var thread = new Thread(make);
            thread.Start();
            thread.Join();
            for (int pass = 0; pass < 3; pass++)
            {
                GC.Collect();
                GC.WaitForPendingFinalizers();
            }
        }
    }
}
