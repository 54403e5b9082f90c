using System;
using System.IO;
using System.Linq;
using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.Rendering.Universal;

namespace Mizzle.Tests
{
    internal static class PipelineTests
    {
        private const string Opaque = "Clear ColorIn Plugin ImpostorsOut ", Fluid = "ColorIn DepthIn Plugin ColorOut ",
            Rain = "ColorIn Plugin ColorOut ";

        public static void TheShaderHasTheCopiersPassesInOrder()
        {
            string[] lines = File.ReadAllLines("bindings/unity/Runtime/Resources/MizzleCopies.shader");
            string[] entries = lines.Where(line => line.Contains("#pragma fragment"))
                .Select(line => line.Split(' ').Last()).ToArray();
            Assert.Equal(string.Join(" ", entries), string.Join(" ", Enum.GetNames(typeof(Copier.Pass))));
        }

        /// <summary>On Windows, Mono would open Mizzle.dll in place of mizzle.dll.</summary>
        public static void NoAssemblyHasTheNativeLibrarysName()
        {
            string[] paths = Directory.GetFiles("bindings/unity", "*.asmdef", SearchOption.AllDirectories);
            bool Clashes(string path) =>
                File.ReadAllText(path).Contains("\"mizzle\"", StringComparison.OrdinalIgnoreCase);
            Assert.That(paths.Length > 0 && !paths.Any(Clashes), "no assembly is named Mizzle");
        }

        public static void BothPipelinesPutAParticleWhereUnityWould(Rig rig)
        {
            LookAsset[] looks =
            {
                Rig.Look<ImpostorLookAsset>(), null, Rig.Look<SimpleFluidLookAsset>(), Rig.Look<SoftLookAsset>(),
            };
            foreach (LookAsset look in looks)
            {
                MizzleActor actor = Rig.Actor(look, new Vector3(2, 2, 0));
                foreach (Action draw in new Action[] { () => rig.DrawUniversal(), rig.DrawBuiltIn })
                {
                    draw();
                    Assert.Equal((Rig.Shows(48, 48), Rig.Shows(16, 48), Rig.Shows(48, 16)), (true, false, false));
                }
                actor.enabled = false;
            }
        }

        public static void StagesComeWhereTheyAreAskedFor(Rig rig)
        {
            FluidLookAsset water = Rig.Look<FluidLookAsset>();
            Rig.Actor(Rig.Look<ImpostorLookAsset>());
            Rig.Actor(water);
            MizzleLens lens = rig.Camera.gameObject.AddComponent<MizzleLens>();
            lens.settings.amount = 1;
            rig.DrawUniversal();
            Assert.Equal(rig.Steps,
                $"AfterRenderingOpaques {Opaque}AfterRenderingSkybox {Fluid}AfterRenderingPostProcessing {Rain}");
            rig.DrawBuiltIn();
            Assert.Equal(rig.Steps, $"AfterForwardOpaque {Opaque}BeforeForwardAlpha {Fluid}OnRenderImage {Rain}");
            Assert.Equal(rig.Camera.depthTextureMode, DepthTextureMode.Depth);

            rig.Feature.fluidOrder = rig.Camera.GetComponent<MizzleCamera>().fluidOrder = FluidOrder.AfterTransparents;
            (lens.order, water.settings.writeDepth) = (RainOrder.BeforePostProcessing, true);
            rig.DrawUniversal();
            Assert.Equal(
                rig.Steps,
                $"AfterRenderingOpaques {Opaque}AfterRenderingTransparents {Fluid}DepthOut "
                + $"BeforeRenderingPostProcessing {Rain}");
            rig.DrawBuiltIn();
            Assert.Equal(
                rig.Steps, $"AfterForwardOpaque {Opaque}AfterForwardAlpha {Fluid}DepthOut {Rain}OnRenderImage ");
            rig.Camera.GetComponent<MizzleCamera>().enabled = false;
            Assert.Equal(rig.Camera.Buffers.Count, 0);
        }

        public static void TheBuiltInDeferredPathDrawsImpostorsBeforeFluid(Rig rig)
        {
            Rig.Actor(Rig.Look<ImpostorLookAsset>());
            Rig.Actor(null);
            rig.Camera.actualRenderingPath = RenderingPath.DeferredShading;
            rig.DrawBuiltIn();
            Assert.Equal(rig.Steps, $"BeforeForwardAlpha {Opaque}{Fluid}OnRenderImage ");
        }

        public static void TheSceneAndImpostorsHideFluid(Rig rig)
        {
            Rig.Actor(null);
            // With reversed depth, about the near plane's distance over the wall's.
            foreach ((float distance, bool shows) in new[] { (1f, false), (10f, true) })
            {
                rig.SceneDepth = 0.1f / distance;
                rig.DrawUniversal();
                Assert.Equal(Rig.Shows(32, 32), shows);
            }
            rig.SceneDepth = 0;
            Rig.Actor(Rig.Look<ImpostorLookAsset>(), new Vector3(0, 0, -2));
            rig.DrawUniversal();
            Assert.That(!Rig.Shows(32, 32), "the fluid's stage leaves the impostor's pixels alone");
        }

        public static void CamerasChooseActorsByLayer(Rig rig)
        {
            Rig.Actor(null, new Vector3(-2, 0, 0)).gameObject.layer = 31;
            Rig.Actor(null, new Vector3(2, 0, 0));
            rig.Camera.cullingMask = 1 << 31;
            rig.DrawUniversal();
            Assert.Equal((Rig.Shows(16, 32), Rig.Shows(48, 32)), (true, false));
            rig.Camera.cullingMask = 2;
            rig.DrawUniversal();
            Assert.Equal(rig.Steps, "");
        }

        public static void OverlaysPreviewsAndOpenPrefabsGetNothing(Rig rig)
        {
            MizzleActor actor = Rig.Actor(null);
            rig.DrawUniversal(CameraRenderType.Overlay);
            Assert.Equal(rig.Steps, "");
            foreach (CameraType type in new[] { CameraType.Preview, CameraType.Reflection, CameraType.SceneView })
            {
                rig.Camera.cameraType = type;
                rig.DrawUniversal();
                Assert.Equal(rig.Steps != "", type == CameraType.SceneView);
            }
            actor.gameObject.scene = new UnityEngine.SceneManagement.Scene { IsPreview = true };
            rig.DrawUniversal();
            Assert.Equal(rig.Steps, "");
        }

        public static void TheTexturesFollowTheRenderScale(Rig rig)
        {
            Rig.Actor(null, new Vector3(2, 2, 0));
            rig.DrawUniversal();
            rig.DrawUniversal(renderScale: 0.5f);
            Assert.Equal((Rig.Shows(24, 24), Rig.Shows(8, 8)), (true, false));
            Assert.Equal(UnityEngine.Object.Alive.Count(alive => alive.name == "Mizzle Color"), 1);
            Assert.That(MizzleRuntime.TryGetStats(rig.Camera, out ViewStats stats)
                && stats.Particles == 1, "the camera has statistics");
        }

        public static void RainIsUprightAndADryLensCostsNothing(Rig rig)
        {
            MizzleLens lens = rig.Camera.gameObject.AddComponent<MizzleLens>();
            rig.DrawUniversal();
            Assert.Equal(rig.Steps, "");
            Vector3[] drops = { new Vector3(0.25f, 0.25f, 0) };
            lens.SetDrops(new Particles { Count = 1, Positions = Values.Of(drops), Radius = 0.1f });
            rig.DrawUniversal();
            bool IsWet(int x, int y) => Enumerable.Range(x - 8, 16).Any(column => Rig.Shows(column, y));
            Assert.Equal((IsWet(48, 48), IsWet(16, 48), IsWet(48, 16)), (true, false, false));

            lens.SetDrops(default);
            lens.Splash(default, 0.3f);
            bool wasWet = false;
            int seconds = 0;
            for (rig.DrawUniversal(); rig.Steps != ""; rig.DrawUniversal(), seconds++)
                wasWet = Enumerable.Range(0, Rig.Size * Rig.Size).Any(index =>
                    Rig.Shows(index % Rig.Size, index / Rig.Size));
            Assert.That(seconds > 5 && !wasWet, "the stage ends only once the splash has dried");
        }

        public static void AnOwnRendererIsSetUpOnceAndGetsTheMesh(Rig rig)
        {
            MizzleActor actor = Rig.Actor(null);
            OwnRenderer renderer = rig.Camera.gameObject.AddComponent<OwnRenderer>();
            actor.meshOnly = true;
            renderer.actors.Add(actor);
            rig.DrawUniversal();
            Assert.Equal(rig.Steps, "AfterRenderingSkybox Mesh6 ");
            rig.DrawBuiltIn();
            Assert.Equal(rig.Steps, "BeforeForwardAlpha Mesh6 OnRenderImage ");
            renderer.enabled = false;
            rig.DrawUniversal();
            Assert.Equal((renderer.Calls, rig.Steps), ("Setup Fill64 Fill64 Cleanup ", ""));
        }

        public static void AnOwnRendererGetsBothEyesInSinglePassStereo(Rig rig)
        {
            MizzleActor actor = Rig.Actor(null);
            actor.meshOnly = true;
            rig.Camera.gameObject.AddComponent<OwnRenderer>().actors.Add(actor);
            rig.Stereo.Eyes = new[] { rig.Camera, rig.Camera };
            rig.DrawUniversal();
            Assert.Equal(rig.Steps, "AfterRenderingSkybox Mesh6InAllSlices ");
        }

        internal sealed class OwnRenderer : MizzleFluidRenderer
        {
            public string Calls { get; private set; }

            protected override void Setup() => Calls += "Setup ";

            protected override void Cleanup() => Calls += "Cleanup ";

            protected override void FillCommandBuffer(CommandBuffer commands, in StageTargets targets)
            {
                Calls += $"Fill{targets.Width} ";
                commands.DrawMesh(actors[0].Mesh, Matrix4x4.identity, null, 0, 0);
            }
        }
    }
}
