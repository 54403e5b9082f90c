using System;
using UnityEngine;
using UnityEngine.Rendering;
using Object = UnityEngine.Object;

namespace Mizzle
{
    /// <summary>
    /// Finds the main light, the fog, the light probes' light and the reflection probe at a point of the scene.
    /// </summary>
    internal sealed class SceneLighting : IDisposable
    {
        private ReflectionProbe[] probes;

        public SceneLighting() => ReflectionProbe.reflectionProbeChanged += Forget;

        public static void Describe(ref Lighting lighting, Light light, Vector3 position)
        {
            lighting.LightColor = default;
            if (Shines(light))
                (lighting.LightDirection, lighting.LightColor) =
                    ((-light.transform.forward).ToFloats(), ColorOf(light).Rgb());

            // Without light probes this is the ambient probe. Unity's nine terms are Mizzle's, in the same order.
            LightProbes.GetInterpolatedProbe(position, null, out SphericalHarmonicsL2 probe);
            for (int term = 0; term < Float3Array9.Length; term++)
                lighting.Ambient[term] = new Float3(probe[0, term], probe[1, term], probe[2, term]);
            lighting.Fog = RenderSettings.fog ? SceneFog() : default;
        }

        /// <summary>A baked light is in the light probes already.</summary>
        public static bool Shines(Light light) =>
            light != null && light.isActiveAndEnabled
                && light.bakingOutput is not { isBaked: true, lightmapBakeType: LightmapBakeType.Baked };

        public static T[] FindAll<T>()
            where T : Object =>
#if UNITY_6000_4_OR_NEWER
            Object.FindObjectsByType<T>(FindObjectsInactive.Include);
#else
            Object.FindObjectsByType<T>(FindObjectsInactive.Include, FindObjectsSortMode.None);
#endif

        /// <summary>
        /// The most important probe around the point, the smallest of equals, or else the scene's own.
        /// </summary>
        public (Texture Cube, Vector4 Decode) ReflectionAt(Vector3 position)
        {
            ReflectionProbe best = null;
            foreach (ReflectionProbe probe in probes ??= FindAll<ReflectionProbe>())
            {
                bool isAround = probe != null && probe.isActiveAndEnabled && probe.texture != null
                    && probe.bounds.Contains(position);
                if (isAround && (best == null || Rank(probe).CompareTo(Rank(best)) > 0))
                    best = probe;
            }
            return best != null
                ? (best.texture, best.textureHDRDecodeValues)
                : (ReflectionProbe.defaultTexture, ReflectionProbe.defaultTextureHDRDecodeValues);
        }

        public void Dispose() => ReflectionProbe.reflectionProbeChanged -= Forget;

        private static (int, float) Rank(ReflectionProbe probe) =>
            (probe.importance, -probe.size.x * probe.size.y * probe.size.z);

        public static Color ColorOf(Light light)
        {
            if (!GraphicsSettings.lightsUseLinearIntensity)
                return (light.color * light.intensity).linear;
            Color color = light.color.linear * light.intensity;
            bool hasTemperature = GraphicsSettings.lightsUseColorTemperature && light.useColorTemperature;
            return hasTemperature ? color * Mathf.CorrelatedColorTemperatureToRGB(light.colorTemperature) : color;
        }

        private static Fog SceneFog()
        {
            var fog = new Fog { Color = RenderSettings.fogColor.ToLinear3(), AlongAxis = 1 };
            float density = Math.Max(RenderSettings.fogDensity, 0);
            if (RenderSettings.fogMode == FogMode.Linear)
                (fog.Start, fog.End) = (RenderSettings.fogStartDistance, RenderSettings.fogEndDistance);
            else if (RenderSettings.fogMode == FogMode.Exponential)
                fog.Density = density;
            else
                fog.SquaredDensity = density;
            return fog;
        }

        private void Forget(ReflectionProbe probe, ReflectionProbe.ReflectionProbeEvent change) => probes = null;
    }
}
