using System;
using UnityEngine;

namespace Mizzle
{
    /// <summary>
    /// Reads a particle system's particles into the world's space, as its own renderer would place them.
    /// </summary>
    internal sealed class ParticleSystemReader
    {
        private ParticleSystem.Particle[] particles = Array.Empty<ParticleSystem.Particle>();
        private Vector3[] positions, velocities;
        private Color32[] colors;
        private float[] radii, rotations, frames;

        /// <summary>The result is good until the next call.</summary>
        public Particles Read(ParticleSystem system)
        {
            Reserve(system.particleCount);
            int count = system.GetParticles(particles);
            ParticleSystem.MainModule main = system.main;
            // With its own renderer off, no camera sees the system, and Unity would pause it.
            if (main.cullingMode != ParticleSystemCullingMode.AlwaysSimulate)
                main.cullingMode = ParticleSystemCullingMode.AlwaysSimulate;
            Vector3 scale = ScaleOf(system.transform, main.scalingMode);
            Matrix4x4 toWorld = SpaceOf(system.transform, main, scale);
            for (int index = 0; index < count; index++)
            {
                ref ParticleSystem.Particle particle = ref particles[index];
                positions[index] = toWorld.MultiplyPoint3x4(particle.position);
                velocities[index] = toWorld.MultiplyVector(particle.totalVelocity);
                radii[index] = particle.GetCurrentSize(system) * Math.Abs(scale.x) / 2;
                colors[index] = particle.GetCurrentColor(system);
                // Unity turns billboards clockwise, in degrees.
                rotations[index] = -particle.rotation * Mathf.Deg2Rad;
            }
            return new Particles
            {
                Count = count,
                Positions = Values.Of(positions),
                Radii = Values.Of(radii),
                ColorsSrgb = Values.Of(colors),
                Velocities = Values.Of(velocities),
                Rotations = Values.Of(rotations),
                Frames = system.textureSheetAnimation.enabled
                    ? ReadFrames(system.textureSheetAnimation, count)
                    : default,
            };
        }

        private static Vector3 ScaleOf(Transform place, ParticleSystemScalingMode mode) => mode switch
        {
            ParticleSystemScalingMode.Hierarchy => place.lossyScale,
            ParticleSystemScalingMode.Local => place.localScale,
            _ => new Vector3(1, 1, 1),
        };

        private static Matrix4x4 SpaceOf(Transform place, ParticleSystem.MainModule main, Vector3 scale)
        {
            if (main.simulationSpace == ParticleSystemSimulationSpace.World)
                return Matrix4x4.identity;
            if (main.simulationSpace == ParticleSystemSimulationSpace.Custom && main.customSimulationSpace != null)
                return main.customSimulationSpace.localToWorldMatrix;
            return Matrix4x4.TRS(place.position, place.rotation, scale);
        }

        /// <summary>
        /// Unity does not give a particle's frame, so this follows the whole sheet over its lifetime.
        /// </summary>
        private Values ReadFrames(ParticleSystem.TextureSheetAnimationModule sheet, int count)
        {
            ParticleSystem.MinMaxCurve start = sheet.startFrame, overTime = sheet.frameOverTime;
            (int tiles, int cycles) = (sheet.numTilesX * sheet.numTilesY, sheet.cycleCount);
            for (int index = 0; index < count; index++)
            {
                ref ParticleSystem.Particle particle = ref particles[index];
                float age = 1 - particle.remainingLifetime / particle.startLifetime;
                float time = float.IsNaN(age) ? 0 : age * cycles % 1;
                float chance = particle.randomSeed / (float)uint.MaxValue;
                frames[index] = tiles * (start.Evaluate(0, chance) + overTime.Evaluate(time, chance));
            }
            return Values.Of(frames);
        }

        private void Reserve(int count)
        {
            if (count <= particles.Length)
                return;
            int room = Math.Max(count, 2 * particles.Length);
            (particles, colors) = (new ParticleSystem.Particle[room], new Color32[room]);
            (positions, velocities) = (new Vector3[room], new Vector3[room]);
            (radii, rotations, frames) = (new float[room], new float[room], new float[room]);
        }
    }
}
