using System;
using UnityEngine;
using UnityEngine.Rendering;

namespace Mizzle
{
    /// <summary>The passes of MizzleCopies.shader, which carry pixels between a camera's images and the package's.</summary>
    internal sealed class Copier : IDisposable
    {
        public static readonly int ColorId = Shader.PropertyToID("_MizzleColor");
        public static readonly int DepthId = Shader.PropertyToID("_MizzleDepth");
        public static readonly int SceneDepthId = Shader.PropertyToID("_MizzleSceneDepth");
        public static readonly int CubeId = Shader.PropertyToID("_MizzleCube");
        public static readonly int CubeDecodeId = Shader.PropertyToID("_MizzleCubeDecode");
        public static readonly int CubeFaceId = Shader.PropertyToID("_MizzleCubeFace");

        private Material material;

        /// <summary>In the shader's order.</summary>
        public enum Pass
        {
            ColorIn,
            DepthIn,
            ColorOut,
            DepthOut,
            ImpostorsOut,
            CubeIn,
        }

        public void Draw(CommandBuffer commands, Pass pass)
        {
            if (material == null)
                material = new Material(Resources.Load<Shader>("MizzleCopies")) { hideFlags = HideFlags.HideAndDontSave };
            commands.DrawProcedural(Matrix4x4.identity, material, (int)pass, MeshTopology.Triangles, 3);
        }

        public void Dispose() => Objects.Destroy(material);
    }
}
