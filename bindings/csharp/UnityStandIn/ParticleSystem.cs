using System;

namespace UnityEngine
{
    // Modules/ParticleSystem/Managed/ParticleSystemEnums.cs
    public enum ParticleSystemCullingMode { Automatic = 0, AlwaysSimulate = 3 }
    public enum ParticleSystemScalingMode { Hierarchy, Local, Shape }
    public enum ParticleSystemSimulationSpace { Local, World, Custom }

    // Modules/ParticleSystem/ScriptBindings/ParticleSystem.bindings.cs and ParticleSystemModules.bindings.cs
    public sealed class ParticleSystem : Component
    {
        internal Particle[] Particles = Array.Empty<Particle>();
        public int particleCount => Particles.Length;
        public MainModule main { get; internal set; }
        public TextureSheetAnimationModule textureSheetAnimation { get; internal set; }
        public int GetParticles(Particle[] particles)
        {
            Particles.CopyTo(particles, 0);
            return particleCount;
        }

        // Modules/ParticleSystem/Managed/ParticleSystemStructs.cs
        public struct Particle
        {
            public Vector3 position { get; set; }
            public Vector3 totalVelocity => default;
            public float rotation { get; set; }
            public float remainingLifetime { get; set; }
            public float startLifetime { get; set; }
            public float startSize { get; set; }
            public Color32 startColor { get; set; }
            public uint randomSeed { get; set; }
            public float GetCurrentSize(ParticleSystem system) => startSize;
            public Color32 GetCurrentColor(ParticleSystem system) => startColor;
        }
        public struct MinMaxCurve
        {
            internal float Slope;
            public float Evaluate(float time, float lerpFactor) => Slope * time;
        }

        // Modules/ParticleSystem/ScriptBindings/ParticleSystemModules.bindings.cs
        public struct MainModule
        {
            public ParticleSystemCullingMode cullingMode { get; set; }
            public ParticleSystemScalingMode scalingMode { get; set; }
            public ParticleSystemSimulationSpace simulationSpace { get; set; }
            public Transform customSimulationSpace { get; set; }
        }
        public struct TextureSheetAnimationModule
        {
            public bool enabled { get; set; }
            public int numTilesX { get; set; }
            public int numTilesY { get; set; }
            public int cycleCount { get; set; }
            public MinMaxCurve startFrame { get; set; }
            public MinMaxCurve frameOverTime { get; set; }
        }
    }
}
