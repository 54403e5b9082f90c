using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;

namespace Mizzle
{
    /// <summary>Chooses the point and spot lights that reach nearest to the particles.</summary>
    internal static class SceneLamps
    {
        /// <summary>
        /// This times the range over the distance is near the built-in pipeline's 1 / (1 + 25 (distance / range)^2).
        /// </summary>
        private const float BuiltInFit = 0.085f;

        public static void Describe(ref Lighting lighting, List<Light> lights, in CameraPlan plan, Double3 origin)
        {
            Span<float> gaps = stackalloc float[LampArray16.Length];
            int count = 0;
            foreach (Light light in lights)
            {
                if (!SceneLighting.Shines(light) || light.type is not (LightType.Point or LightType.Spot)
                    || (light.cullingMask & plan.UnityLayers) == 0)
                    continue;
                float gap = (light.transform.position - plan.ProbePosition).magnitude - light.range;
                int place = count < gaps.Length ? count++ : Widest(gaps, gap);
                if (place >= 0)
                    (gaps[place], lighting.Lamps[place]) = (gap, LampOf(light, origin));
            }
            lighting.LampCount = (uint)count;
        }

        /// <summary>The place of the widest gap, or -1 if none is wider than this one.</summary>
        private static int Widest(Span<float> gaps, float gap)
        {
            int place = -1;
            for (int index = 0; index < gaps.Length; index++)
            {
                if (gaps[index] > gap)
                    (place, gap) = (index, gaps[index]);
            }
            return place;
        }

        private static Lamp LampOf(Light light, Double3 origin)
        {
            bool isBuiltIn = GraphicsSettings.currentRenderPipeline == null;
            Vector3 position = light.transform.position;
            float outer = light.type == LightType.Spot ? light.spotAngle / 2 * Mathf.Deg2Rad : 0;
            return new Lamp
            {
                Position = new Float3(
                    (float)(position.x - origin.X), (float)(position.y - origin.Y), (float)(position.z - origin.Z)),
                Range = light.range,
                Color = (SceneLighting.ColorOf(light) * (isBuiltIn ? BuiltInFit * light.range : 1)).Rgb(),
                Falloff = isBuiltIn ? 1 : 2,
                Direction = light.transform.forward.ToFloats(),
                InnerAngle = Math.Min(light.innerSpotAngle / 2 * Mathf.Deg2Rad, outer),
                OuterAngle = outer,
            };
        }
    }
}
