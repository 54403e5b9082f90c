using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;

namespace Mizzle
{
    /// <summary>
    /// The base of a fluid renderer of your own, which draws actors' meshes with your shaders. It sits on a camera, and
    /// runs after Mizzle's own fluids, in either pipeline.
    /// </summary>
    [ExecuteAlways, RequireComponent(typeof(Camera))]
    public abstract class MizzleFluidRenderer : MonoBehaviour
    {
        private static readonly List<MizzleFluidRenderer> Found = new List<MizzleFluidRenderer>();

        /// <summary>The actors to draw. Set "Mesh Only" on them, unless Mizzle should draw them too.</summary>
        [Tooltip("The actors to draw. Set Mesh Only on them, unless Mizzle should draw them too.")]
        public List<MizzleActor> actors = new List<MizzleActor>();

        [NonSerialized] private bool isSetUp;

        /// <summary>A camera's enabled renderers, in a list that the next call reuses.</summary>
        internal static List<MizzleFluidRenderer> On(Camera camera)
        {
            camera.GetComponents(Found);
            Found.RemoveAll(renderer => !renderer.isActiveAndEnabled);
            return Found;
        }

        internal static void RecordAll(CommandBuffer commands, in StageTargets targets)
        {
            foreach (MizzleFluidRenderer renderer in On(targets.Camera))
                renderer.Record(commands, targets);
        }

        /// <summary>Makes materials and the like, before the first frame after each enabling.</summary>
        protected abstract void Setup();

        /// <summary>
        /// Destroys what <see cref="Setup"/> made. It runs in edit mode too, where only DestroyImmediate works.
        /// </summary>
        protected abstract void Cleanup();

        /// <summary>
        /// Adds this frame's commands. The buffer is the camera's own, so do not clear it. It has the camera's
        /// matrices,
        /// and its colour and depth as the target.
        /// </summary>
        protected abstract void FillCommandBuffer(CommandBuffer commands, in StageTargets targets);

        /// <summary>Calls <see cref="Cleanup"/>. An override must call this one.</summary>
        protected virtual void OnDisable()
        {
            if (isSetUp)
                Cleanup();
            isSetUp = false;
        }

        private void Record(CommandBuffer commands, in StageTargets targets)
        {
            // An exception that got out would end the whole camera's frame.
            try
            {
                if (!isSetUp)
                    Setup();
                isSetUp = true;
                int slice = targets.Slice == null ? 0 : RenderTargetIdentifier.AllDepthSlices;
                commands.SetRenderTarget(targets.Color, targets.Depth, 0, CubemapFace.Unknown, slice);
                FillCommandBuffer(commands, targets);
            }
            catch (Exception error)
            {
                Log.Error(error.ToString(), this);
            }
        }
    }
}
