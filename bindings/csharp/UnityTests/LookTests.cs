using System;
using System.Linq;
using System.Reflection;
using UnityEngine;

namespace Mizzle.Tests
{
    internal static class LookTests
    {
        public static void SettingsStartAsTheLibrarysAndInsideTheirSliders(Rig _)
        {
            Type[] classes = typeof(World).Assembly.GetTypes()
                .Where(type => type.Name.EndsWith("Settings", StringComparison.Ordinal)).ToArray();
            Assert.That(classes.Contains(typeof(FluidSettings)), "the settings were found");
            foreach (Type type in classes)
            {
                MethodInfo write = type.GetMethod("Write", BindingFlags.Instance | BindingFlags.NonPublic);
                // A struct that has no defaults of its own is compared as a part of the one that holds it.
                if (write.ReturnType.GetProperty("Default")?.GetValue(null) is not object defaults)
                    continue;
                object settings = Activator.CreateInstance(type);
                AssertSame(write.Invoke(settings, new[] { defaults, World.Get().Textures }), defaults);
                foreach (FieldInfo field in type.GetFields().Where(field => field.FieldType == typeof(float)))
                {
                    RangeAttribute range = field.GetCustomAttribute<RangeAttribute>();
                    float value = (float)field.GetValue(settings),
                        least = range?.min ?? field.GetCustomAttribute<MinAttribute>()?.min ?? value;
                    Assert.That(value >= least
                        && value <= (range?.max ?? value), $"the inspector allows the default of {field.Name}");
                }
            }
        }

        public static void ATextureIsUprightAndFollowsItsEdits(Rig rig)
        {
            SoftLookAsset look = Rig.Look<SoftLookAsset>();
            look.settings.texture = RedOverGreen();
            Rig.Actor(look);
            rig.DrawUniversal();
            Assert.Equal((Rig.Pixel(32, 38), Rig.Pixel(32, 25)), (new Float3(1, 0, 0), new Float3(0, 1, 0)));
            (look.settings.texture.Pixels[6], look.settings.texture.updateCount) = (255, 1);
            rig.DrawUniversal();
            Assert.Equal(Rig.Pixel(32, 38), new Float3(1, 0, 1));
        }

        public static void ASystemsRotationsAndFramesAreUnitys(Rig rig)
        {
            SoftLookAsset look = Rig.Look<SoftLookAsset>();
            look.settings.texture = RedOverGreen();
            MizzleActor actor = Rig.Actor(look);
            actor.source = actor.gameObject.AddComponent<ParticleSystem>();
            var particle = new ParticleSystem.Particle
            {
                startSize = 2,
                startColor = new Color32(255, 255, 255, 255),
                rotation = 90,
            };
            (particle.startLifetime, particle.remainingLifetime) = (4, 1);
            actor.source.Particles = new[] { particle };
            rig.DrawUniversal();
            Assert.Equal(Rig.Pixel(38, 32), new Float3(1, 0, 0));

            (look.settings.flipbookRows, look.settings.flipbookBlending) = (2, false);
            var sheet = new ParticleSystem.TextureSheetAnimationModule
            {
                enabled = true,
                numTilesX = 1,
                numTilesY = 2,
                cycleCount = 1,
            };
            sheet.frameOverTime = new ParticleSystem.MinMaxCurve { Slope = 1 };
            actor.source.textureSheetAnimation = sheet;
            rig.DrawUniversal();
            Assert.Equal(Rig.Pixel(32, 32), new Float3(0, 1, 0));
        }

        public static void TheSunAndTheProbesLightImpostors(Rig rig)
        {
            Rig.Actor(Rig.Look<ImpostorLookAsset>());
            Light sun = RenderSettings.sun = new GameObject().AddComponent<Light>();
            (sun.color, sun.intensity, sun.transform.rotation) =
                (new Color(0.5f, 0, 0, 1), 2, Quaternion.Euler(0, 0, 0));
            // Green in every direction, and more blue the more that a normal points up.
            (LightProbes.Everywhere[1, 0], LightProbes.Everywhere[2, 1]) = (0.5f, 1);
            foreach (Action draw in new Action[] { () => rig.DrawUniversal(), rig.DrawBuiltIn })
            {
                draw();
                Assert.Near(Rig.Pixel(32, 32).X, 2 * 0.214, 0.03);
                Assert.Near(Rig.Pixel(32, 32).Y, 0.5, 0.03);
                Assert.That(Rig.Pixel(32, 38).Z > 0.5 && Rig.Pixel(32, 25).Z < 0.05, "the blue comes from above");
            }
            RenderSettings.sun = null;
            rig.DrawBuiltIn();
            Assert.Near(Rig.Pixel(32, 32).X, 2 * 0.214, 0.03);
        }

        public static void FluidReflectsTheProbeAroundIt(Rig rig)
        {
            FluidLookAsset mirror = Rig.Look<FluidLookAsset>();
            mirror.settings.metalness = 1;
            Rig.Actor(mirror);
            ReflectionProbe.defaultTexture = new Texture { Pixels = new byte[] { 1, 0, 0 } };
            rig.DrawUniversal();
            Assert.That(Rig.Pixel(32, 32) is { X: > 0.8f, Y: < 0.1f }, "the mirror shows the scene's red sky");
            rig.DrawUniversal();
            Assert.That(!rig.Steps.Contains("CubeIn"), "an unchanged probe is copied once");

            (float, int, byte)[] probes = { (0, 0, 0), (0, 1, 1), (9, 2, 0) };
            foreach ((float x, int importance, byte green) in probes)
            {
                ReflectionProbe probe = new GameObject().AddComponent<ReflectionProbe>();
                (probe.transform.position, probe.size, probe.importance) =
                    (new Vector3(x, 0, 0), new Vector3(2, 2, 2), importance);
                probe.texture = new Texture { Pixels = new byte[] { 0, green, 0 } };
            }
            rig.DrawUniversal();
            Assert.That(Rig.Pixel(32, 32) is { X: < 0.1f, Y: > 0.8f }, "the most important probe around it wins");
        }

        public static void AFaultyLookIsReportedOnceAndKeepsItsLastGoodState(Rig rig)
        {
            ImpostorLookAsset look = Rig.Look<ImpostorLookAsset>();
            look.name = "Beads";
            look.shading.source = "fn shade(surface: Surface) -> vec4f { return parameter(0); }";
            look.shading.parameters = new[] { new Vector4(0, 0, 1, 1) };
            Rig.Actor(look);
            rig.DrawUniversal();
            (Action, string)[] faults =
            {
                (() => look.shading.source = "fn shade(surface: Surface) -> vec4f { return oops; }", "oops"),
                (() => look.settings.radiusScale = -1, "radius_scale"),
            };
            foreach ((Action spoil, string words) in faults)
            {
                spoil();
                rig.DrawUniversal();
                rig.DrawUniversal();
                Assert.Equal(Rig.Pixel(32, 32), new Float3(0, 0, 1));
                Assert.That(Debug.Console.Single().Contains("'Beads'")
                    && Debug.Console[0].Contains(words), "the console names the asset and the fault");
                Debug.Console.Clear();
            }
        }

        private static Texture2D RedOverGreen() =>
            new Texture2D(1, 2, TextureFormat.RGBA32, false, false)
            {
                Pixels = new byte[] { 0, 255, 0, 255, 255, 0, 0, 255 },
            };

        private static void AssertSame(object actual, object expected)
        {
            if (actual is float number)
                Assert.Near(number, (float)expected, 1e-5);
            else if (actual.GetType().IsPrimitive)
                Assert.Equal(actual, expected);
            else
                Array.ForEach(
                    actual.GetType().GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic),
                    field => AssertSame(field.GetValue(actual), field.GetValue(expected)));
        }
    }
}
