using UnityEngine;
using UnityEngine.Rendering.Universal;

namespace Mizzle
{
    /// <summary>Has the cameras of a URP renderer draw Mizzle's effects. It needs Render Graph.</summary>
    [DisallowMultipleRendererFeature("Mizzle")]
    public sealed class MizzleRendererFeature : ScriptableRendererFeature
    {
        /// <summary>Where fluids and soft particles come among transparent objects.</summary>
        [Tooltip("Before transparent objects, liquid shows inside a glass. After them, it refracts them.")]
        public FluidOrder fluidOrder;

        /// <summary>The settings of each camera's view.</summary>
        public ViewSettings settings = new ViewSettings();

        private ShadowPass shadows;
        private StagePass opaque, transparent, motion, screen;

        /// <inheritdoc/>
        public override void Create()
        {
            (shadows, opaque, transparent) =
                (new ShadowPass(), new StagePass(Stage.Opaque), new StagePass(Stage.Transparent));
            (motion, screen) = (new StagePass(Stage.Motion), new StagePass(Stage.Screen));
        }

        /// <inheritdoc/>
        public override void OnCameraPreCull(ScriptableRenderer renderer, in CameraData cameraData) =>
            World.Prepare(cameraData.camera);

        /// <inheritdoc/>
        public override void AddRenderPasses(ScriptableRenderer renderer, ref RenderingData renderingData)
        {
            bool isBase = renderingData.cameraData.renderType == CameraRenderType.Base;
            CameraRenderer frame = isBase ? CameraRenderer.Begin(renderingData.cameraData.camera, settings) : null;
            CameraPlan plan = frame?.Plan ?? default;
            if (plan.HasImpostors || plan.HasFluidOrSprites)
                shadows.Enqueue(renderer, frame);
            if (plan.HasImpostors)
                opaque.Enqueue(renderer, frame, RenderPassEvent.AfterRenderingOpaques);
            if (plan.HasTransparentStage)
            {
                // The opaque texture is copied after the skybox's passes, so a glass that refracts shows the liquid
                // too.
                bool isBefore = fluidOrder == FluidOrder.BeforeTransparents;
                transparent.Enqueue(renderer, frame, isBefore
                    ? RenderPassEvent.AfterRenderingSkybox
                    : RenderPassEvent.AfterRenderingTransparents);
            }
            // URP draws its own motion vectors with its copy of depth, which comes before a pass that reads that.
            if (plan.HasMotion)
                motion.Enqueue(renderer, frame, RenderPassEvent.AfterRenderingTransparents + 1);
            if (plan.Lens != null)
            {
                bool isBefore = plan.RainOrder == RainOrder.BeforePostProcessing;
                screen.Enqueue(renderer, frame, isBefore
                    ? RenderPassEvent.BeforeRenderingPostProcessing
                    : RenderPassEvent.AfterRenderingPostProcessing);
            }
        }
    }
}
