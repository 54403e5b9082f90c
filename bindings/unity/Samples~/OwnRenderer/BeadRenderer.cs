using UnityEngine;
using UnityEngine.Rendering;

namespace Mizzle.Samples
{
    /// <summary>Put it on a camera, and list the actors that it should draw.</summary>
    public sealed class BeadRenderer : MizzleFluidRenderer
    {
        /// <summary>Beads.shader. Naming it here keeps it in builds.</summary>
        public Shader shader;

        private Material material;

        /// <inheritdoc/>
        protected override void Setup() => material = new Material(shader);

        /// <inheritdoc/>
        protected override void Cleanup() => DestroyImmediate(material);

        /// <inheritdoc/>
        protected override void FillCommandBuffer(CommandBuffer commands, in StageTargets targets)
        {
            foreach (MizzleActor actor in actors)
            {
                if (actor != null)
                    commands.DrawMesh(actor.Mesh, Matrix4x4.identity, material, 0, 0);
            }
        }

        private void Reset() => shader = Shader.Find("Mizzle/Samples/Beads");
    }
}
