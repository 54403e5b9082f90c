using System;
using UnityEngine;

namespace Mizzle.Tests
{
    /// <summary>How particles take part in Unity's scene: its lamps, fog, shadows, motion vectors and eyes.</summary>
    internal static class SceneTests
    {
        public static void TheNearestLampsShineWithEachPipelinesFalloff(Rig rig)
        {
            Rig.Actor(Rig.Look<ImpostorLookAsset>());
            for (int index = 0; index < 20; index++)
                Lamp(new Vector3(100 + index, 0, 0), new Color(0, 1, 0, 1));
            Lamp(new Vector3(0, 0, -3), new Color(1, 0, 0, 1));
            Lamp(new Vector3(0, 0, -3), new Color(0, 1, 0, 1)).cullingMask = 2;
            Lamp(new Vector3(0, 0, -3), new Color(0, 1, 0, 1)).bakingOutput = new LightBakingOutput
            {
                isBaked = true,
                lightmapBakeType = LightmapBakeType.Baked,
            };
            Light spot = Lamp(new Vector3(0, 0, -3), new Color(0, 0, 1, 1));
            (spot.type, spot.spotAngle, spot.innerSpotAngle) = (LightType.Spot, 20, 15);

            rig.DrawUniversal();
            Assert.Near(Rig.Pixel(32, 32).X, 1.0 / 4, 0.02);
            Assert.Near(Rig.Pixel(32, 32).Z, 1.0 / 4, 0.02);
            Assert.That(Rig.Pixel(32, 32).Y == 0, "far, masked and baked lamps give nothing");
            Assert.That(Rig.Pixel(38, 32) is { X: > 0.02f, Z: 0 }, "the spot's cone ends before the point light does");
            rig.DrawBuiltIn();
            Assert.Near(Rig.Pixel(32, 32).X, 1 / (1 + 25 * 0.2 * 0.2), 0.1);
        }

        public static void EachModeOfFogHidesAsUnitysDoes(Rig rig)
        {
            Rig.Actor(Rig.Look<ImpostorLookAsset>());
            (RenderSettings.fog, RenderSettings.fogColor, RenderSettings.fogDensity) =
                (true, new Color(1, 0, 0, 1), 0.2f);
            (RenderSettings.fogStartDistance, RenderSettings.fogEndDistance) = (1, 9);
            (FogMode, double)[] cases =
            {
                (FogMode.Linear, 0.75),
                (FogMode.Exponential, Math.Exp(-0.6)),
                (FogMode.ExponentialSquared, Math.Exp(-0.36)),
            };
            foreach ((FogMode mode, double shows) in cases)
            {
                RenderSettings.fogMode = mode;
                rig.DrawUniversal();
                Assert.Near(Rig.Pixel(32, 32).X, 1 - shows, 0.01);
            }
        }

        public static void ParticlesReceiveTheAtlassShadowsAndCastTheirOwn(Rig rig)
        {
            Light sun = RenderSettings.sun = new GameObject().AddComponent<Light>();
            (sun.color, sun.intensity, sun.shadows, sun.transform.rotation) =
                (new Color(1, 1, 1, 1), 1, LightShadows.Hard, Quaternion.Euler(45, 0, 0));
            // It is in the third cascade, and off its middle both ways.
            var place = new Vector3(2.5f, 2, 0);
            MizzleActor receiver = Rig.Actor(Rig.Look<ImpostorLookAsset>(), place);
            bool IsLit()
            {
                rig.DrawUniversal();
                return Rig.Pixel(54, 54).X is > 0.5f and < 1.01f;
            }

            Assert.That(IsLit(), "a particle does not shade itself");
            Assert.That(rig.Steps.StartsWith("AfterRenderingShadows Clear DepthIn Plugin Plugin Plugin DepthIn ",
                StringComparison.Ordinal), "each cascade is drawn and returned");
            rig.AtlasDepth = 0.1f;
            Assert.That(IsLit(), "what lies beyond it does not");
            rig.AtlasDepth = 1;
            Assert.That(!IsLit(), "a roof does");
            rig.AtlasDepth = 0;

            // Far before the cascade's near plane.
            MizzleActor caster = Rig.Actor(receiver.look, place - sun.transform.forward * 20);
            Assert.That(!IsLit(), "another particle does");
            caster.shadows = ShadowCasting.Off;
            Assert.That(IsLit(), "unless it is told not to");

            receiver.look = null;
            rig.DrawUniversal();
            Assert.That(!rig.Steps.Contains("Clear DepthIn Plugin"), "clear water casts none");
        }

        public static void MotionVectorsFollowActorsAndCamerasButNotJitter(Rig rig)
        {
            MizzleActor actor = Rig.Actor(Rig.Look<ImpostorLookAsset>(), new Vector3(-0.6f, 0, 0));
            (rig.Camera.depthTextureMode, rig.Camera.transform.position) =
                (DepthTextureMode.MotionVectors, new Vector3(0, 0.3f, -4));
            rig.DrawUniversal();
            (actor.transform.position, rig.Camera.transform.position, rig.Jitter) =
                (default, new Vector3(0, 0, -4), new Vector3(0.02f, 0.02f, 0));
            rig.DrawUniversal();
            // The picture is 6 units wide at the particle's front.
            Assert.Near(Rig.Pixel(32, 32).X, 0.6 / 6, 0.002);
            Assert.Near(Rig.Pixel(32, 32).Y, 0.3 / 6, 0.002);
            rig.DrawBuiltIn();
            Assert.That(rig.Steps.EndsWith("MotionDepth ImpostorsOut AfterForwardAlpha MotionOut OnRenderImage ",
                StringComparison.Ordinal), "the built-in pipeline has them too");
            Assert.Near(Rig.Pixel(32, 32).X, 0, 0.002);
        }

        public static void EachEyeHasItsOwnPicture(Rig rig)
        {
            Rig.Actor(null);
            rig.Stereo.Eyes = Array.ConvertAll(new[] { -2, 2 }, x =>
            {
                Camera eye = new GameObject().AddComponent<Camera>();
                eye.transform.position = new Vector3(x, 0, -4);
                return eye;
            });
            for (rig.ShownSlice = 0; rig.ShownSlice < 2; rig.ShownSlice++)
            {
                rig.DrawUniversal();
                Assert.Equal((Rig.Shows(48, 32), Rig.Shows(16, 32)), (rig.ShownSlice == 0, rig.ShownSlice == 1));
            }
            rig.Camera.stereoEnabled = true;
            rig.DrawBuiltIn();
            Assert.That(
                Debug.Console.Exists(text => text.Contains("need URP")), "the built-in pipeline says that it cannot");
            Debug.Console.Clear();
        }

        public static void AContainerCutsFluidWhereverTheActorIs(Rig rig)
        {
            MizzleActor actor = Rig.Actor(null, new Vector3(1, 0, 0));
            (actor.transform.rotation, actor.transform.localScale) = (Quaternion.Euler(0, 0, 90), new Vector3(2, 2, 2));
            actor.SetParticles(new[] { new Vector3(0, 0.5f, 0) }, 0.5f);
            actor.container = new GameObject().AddComponent<MizzleContainer>();
            (actor.container.transform.position, actor.container.size) =
                (new Vector3(1.9f, 0, 0), new Vector3(4, 4, 4));
            rig.DrawUniversal();
            Assert.Equal((Rig.Shows(38, 38), Rig.Shows(38, 26), Rig.Shows(26, 38)), (true, true, false));
            actor.container.planes = new[] { null, new GameObject().transform };
            actor.container.planes[1].position = new Vector3(5, -0.1f, 0);
            rig.DrawUniversal();
            Assert.Equal((Rig.Shows(38, 38), Rig.Shows(38, 26)), (true, false));
        }

        public static void ParticlesFromFixedUpdateMoveOnBetweenSteps(Rig rig)
        {
            MizzleActor actor = Rig.Actor(Rig.Look<ImpostorLookAsset>());
            foreach (bool isFixed in new[] { false, true })
            {
                Time.inFixedTimeStep = isFixed;
                var particles = new Particles { Count = 1, Positions = Values.Of(new Vector3[1]), Radius = 0.5f };
                particles.Velocities = Values.Of(new[] { new Vector3(2, 0, 0) });
                actor.SetParticles(particles);
                Time.inFixedTimeStep = false;
                rig.DrawUniversal();
                Assert.Equal((Rig.Shows(32, 32), Rig.Shows(48, 32)), (!isFixed, isFixed));
            }
        }

        public static void AWarmUpServesLaterLooksToo(Rig rig)
        {
            MizzleActor actor = Rig.Actor(Rig.Look<ImpostorLookAsset>());
            MizzleRuntime.WarmUp();
            rig.DrawUniversal();
            Assert.That(MizzleRuntime.TryGetStats(rig.Camera, out ViewStats stats), "the camera has drawn");
            Assert.Equal(stats.MissedPipelines, 0u);
            ((ImpostorLookAsset)actor.look).settings.shape = ImpostorShape.Sphere;
            rig.DrawUniversal();
            Assert.That(Rig.Shows(32, 32), "a general pipeline draws it");
        }

        public static void APresetIsLoadedOnceAndCanThenBeChanged(Rig _)
        {
            FluidLookAsset look = Rig.Look<FluidLookAsset>();
            look.preset = FluidPreset.Lava;
            look.Send("OnValidate");
            Assert.Equal(look.settings.emission.Rgb(), FluidLook.Of(FluidPreset.Lava).Emission);
            look.settings.smoothness = 0.123f;
            look.Send("OnValidate");
            Assert.Equal(look.settings.smoothness, 0.123f);
        }

        private static Light Lamp(Vector3 position, Color color)
        {
            Light light = new GameObject().AddComponent<Light>();
            (light.type, light.transform.position, light.color, light.intensity, light.range) =
                (LightType.Point, position, color, 1, 10);
            return light;
        }
    }
}
