using System;
using UnityEngine;
using UnityEngine.Rendering;

namespace Mizzle
{
    /// <summary>
    /// The passes of MizzleCopies.shader, which carry pixels between a camera's images and the package's.
    /// </summary>
    internal sealed class Copier : IDisposable
    {
        public static readonly int ColorId = Shader.PropertyToID("_MizzleColor");
        public static readonly int DepthId = Shader.PropertyToID("_MizzleDepth");
        public static readonly int SceneColorId = Shader.PropertyToID("_MizzleSceneColor");
        public static readonly int SceneDepthId = Shader.PropertyToID("_MizzleSceneDepth");
        public static readonly int DepthScaleId = Shader.PropertyToID("_MizzleDepthScale");
        public static readonly int SliceId = Shader.PropertyToID("_MizzleSlice");
        public static readonly int CubeId = Shader.PropertyToID("_MizzleCube");
        public static readonly int CubeDecodeId = Shader.PropertyToID("_MizzleCubeDecode");

        private Material plain, sliced;

        /// <summary>In the shader's order.</summary>
        public enum Pass
        {
            ColorIn,
            DepthIn,
            ColorOut,
            DepthOut,
            ImpostorsOut,
            CubeIn,
            MotionDepth,
            MotionOut,
        }

        /// <summary>
        /// With a <paramref name="slice"/>, the scene's images are arrays, or the target is that face of a cube.
        /// </summary>
        public void Draw(CommandBuffer commands, Pass pass, int? slice = null)
        {
            if (plain == null)
            {
                (plain, sliced) = (Load(), Load());
                sliced.EnableKeyword("MIZZLE_SLICES");
            }
            commands.SetGlobalFloat(SliceId, slice ?? 0);
            Material material = slice == null ? plain : sliced;
            commands.DrawProcedural(Matrix4x4.identity, material, (int)pass, MeshTopology.Triangles, 3);
        }

        /// <summary>Writes a depth image, times a factor, wherever that is nearer than the target's.</summary>
        public void DrawDepth(CommandBuffer commands, RenderTargetIdentifier source, float scale, int? slice = null)
        {
            commands.SetGlobalTexture(SceneDepthId, source);
            commands.SetGlobalFloat(DepthScaleId, scale);
            Draw(commands, Pass.DepthIn, slice);
        }

        public void Dispose()
        {
            Objects.Destroy(plain);
            Objects.Destroy(sliced);
        }

        private static Material Load() =>
            new Material(Resources.Load<Shader>("MizzleCopies")) { hideFlags = HideFlags.HideAndDontSave };
    }
}
