using System;
using System.Linq;
using Unity.Collections;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Mizzle.Tests
{
    internal static unsafe class ActorTests
    {
        public static void TheMeshFollowsTheParticlesAndTheirSpace(Rig rig)
        {
            MizzleActor actor = Rig.Actor(Rig.Look<ImpostorLookAsset>(), new Vector3(10, 0, 0));
            Mesh mesh = actor.Mesh;
            foreach (int count in new[] { 1, 5, 2, 7 })
            {
                Vector3[] positions = Enumerable.Range(0, count).Select(index => new Vector3(0, index, 0)).ToArray();
                actor.SetParticles(new NativeArray<Vector3>(positions, Allocator.Persistent), 0.5f);
                actor.space = count == 2 ? Space.World : Space.Self;
                rig.DrawUniversal();
                Assert.Equal((mesh.SubMesh.indexCount, mesh.VertexSize), (6 * count, sizeof(MeshVertex)));
                Assert.Equal(mesh.Indices.Cast<uint>().Take(6 * count).Max(), 4 * (uint)count - 1);
                Assert.Equal(mesh.bounds.max, new Vector3(count == 2 ? 0.5f : 10.5f, count - 0.5f, 0.5f));
            }
            actor.enabled = false;
            Assert.Equal(mesh.SubMesh.indexCount, 0);
        }

        public static void AParticleSystemIsReadInItsOwnSpace(Rig rig)
        {
            MizzleActor actor = Rig.Actor(Rig.Look<ImpostorLookAsset>(), new Vector3(10, 0, 0));
            ParticleSystem system = actor.source = actor.gameObject.AddComponent<ParticleSystem>();
            system.transform.localScale = new Vector3(2, 2, 2);
            system.Particles = new[] { new ParticleSystem.Particle { position = new Vector3(1, 0, 0), startSize = 3 } };
            system.Particles[0].startColor = new Color32(188, 0, 0, 255);
            var cases = new[] { (ParticleSystemSimulationSpace.Local, 12f), (ParticleSystemSimulationSpace.World, 1f) };
            foreach ((ParticleSystemSimulationSpace space, float x) in cases)
            {
                system.main = new ParticleSystem.MainModule { simulationSpace = space };
                rig.DrawUniversal();
                MeshVertex vertex = actor.Mesh.Vertices.Cast<MeshVertex>().First();
                Assert.Equal((vertex.Position.X, vertex.Radius), (x, 3f));
                Assert.Near(vertex.Color.X, 0.503);
            }
            Object.Destroy(system);
            rig.DrawUniversal();
            Assert.Equal(rig.Steps, "");
        }

        public static void ParticlesInABufferAreDrawnUntilItIsReleased(Rig rig)
        {
            float[] values = { 9, 2, 2, 0, 9, -2, -2, 0 };
            var buffer = new GraphicsBuffer { Pointer = Rig.Gpu.CreateBuffer(values), stride = 16 };
            BufferParticles particles = BufferParticles.Default;
            (particles.Count, particles.Radius, particles.Positions) = (2, 0.5f, buffer.AsArray(offset: 4));
            Rig.Actor(null).SetParticles(particles);
            Rig.Actor(null, new Vector3(-2, 2, 0));
            rig.DrawUniversal();
            Assert.Equal((Rig.Shows(48, 48), Rig.Shows(16, 16), Rig.Shows(16, 48)), (true, true, true));
            buffer.Release();
            rig.DrawUniversal();
            Assert.Equal((Rig.Shows(48, 48), Rig.Shows(16, 16), Rig.Shows(16, 48)), (false, false, true));
            Assert.Throws<ArgumentException>(() => buffer.AsArray(), "released");
        }

        public static void ADisabledActorKeepsItsParticles(Rig rig)
        {
            MizzleActor actor = Rig.Actor(Rig.Look<FluidLookAsset>());
            Rig.Actor(null, new Vector3(3, 3, 0));
            foreach (bool isOn in new[] { true, false, true })
            {
                actor.enabled = isOn;
                rig.DrawUniversal();
                Assert.Equal(Rig.Shows(32, 32), isOn);
            }
            actor.transform.localScale = default;
            rig.DrawUniversal();
            Assert.That(!Rig.Shows(32, 32), "an actor that has shrunk to nothing is gone, which is no error");
            actor.transform.localScale = new Vector3(1, 1, 1);
            Object.Destroy(actor.look);
            rig.DrawUniversal();
            Assert.That(Rig.Shows(32, 32), "an actor whose look was deleted is water");
            Object.Destroy(actor);
            rig.DrawUniversal();
            Assert.That(!Rig.Shows(32, 32), "a destroyed actor is gone");
        }

        public static void AReloadOfScriptsLeavesNothingAndStartsAgain(Rig rig)
        {
            MizzleActor actor = Rig.Actor(Rig.Look<SoftLookAsset>());
            MizzleLens lens = rig.Camera.gameObject.AddComponent<MizzleLens>();
            lens.settings.amount = 1;
            _ = actor.Mesh;
            rig.DrawBuiltIn();
            Context context = World.Existing.Context;
            UnityEditor.AssemblyReloadEvents.Raise();
            actor.enabled = lens.enabled = false;
            Assert.That(context.IsDisposed && World.Existing == null, "the context has gone, and no other has come");
            Assert.Equal(Object.Alive.Count(alive => alive.hideFlags == HideFlags.HideAndDontSave), 0);

            actor.enabled = true;
            actor.SetParticles(new Vector3[1], 1);
            rig.DrawBuiltIn();
            Assert.That(Rig.Shows(32, 32), "the actor draws again");
        }

        public static void TexturesGoWithTheirCameraOrAfterAWhile(Rig rig)
        {
            bool HasTextures() => Object.Alive.Any(alive => alive.name == "Mizzle Color");
            MizzleActor actor = Rig.Actor(null);
            rig.DrawUniversal();
            actor.enabled = false;
            for (int frame = 0; HasTextures(); frame++)
            {
                Assert.That(frame <= Cache<Camera, CameraRenderer>.IdleSweeps, "an idle camera's textures go");
                rig.DrawUniversal();
            }
            actor.enabled = true;
            rig.DrawUniversal();
            Assert.That(Rig.Shows(32, 32), "they come back");
            Object.Destroy(rig.Camera);
            World.Invalidate();
            World.Prepare(new GameObject().AddComponent<Camera>());
            Assert.That(!HasTextures(), "a destroyed camera's go at once");
        }

        public static void AnotherGraphicsApiGetsOneMessage(Rig rig)
        {
            Rig.Gpu.IsVulkan = false;
            Rig.Actor(null);
            rig.DrawUniversal();
            rig.DrawUniversal();
            Assert.That(rig.Steps == "" && !MizzleRuntime.IsSupported, "nothing is drawn");
            Assert.That(Debug.Console.Single().Contains("put Vulkan first"), "the console tells the cure");
            Debug.Console.Clear();
        }

        public static void PreparingAFrameAllocatesNothing(Rig rig)
        {
            MizzleActor actor = Rig.Actor(Rig.Look<FluidLookAsset>());
            actor.source = actor.gameObject.AddComponent<ParticleSystem>();
            actor.source.Particles = new ParticleSystem.Particle[10];
            rig.Camera.gameObject.AddComponent<MizzleLens>().settings.amount = 1;
            rig.DrawUniversal();
            long before = GC.GetAllocatedBytesForCurrentThread();
            Time.frameCount++;
            World.Prepare(rig.Camera);
            CameraRenderer.Begin(rig.Camera, rig.Feature.settings);
            Assert.Equal(GC.GetAllocatedBytesForCurrentThread() - before, 0);
        }
    }
}
