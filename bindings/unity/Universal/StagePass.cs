using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.Rendering.RenderGraphModule;
using UnityEngine.Rendering.Universal;
using Stage = Mizzle.CameraRenderer.Stage;

namespace Mizzle
{
    /// <summary>One stage as an unsafe pass, since a plugin may not draw inside a render pass of the graph's.</summary>
    internal sealed class StagePass : ScriptableRenderPass
    {
        private readonly Stage stage;
        private readonly string title;
        private CameraRenderer frame;

        public StagePass(Stage stage)
        {
            (this.stage, title) = (stage, $"Mizzle {stage}");
            requiresIntermediateTexture = true;
            ConfigureInput(stage == Stage.Transparent ? ScriptableRenderPassInput.Depth : ScriptableRenderPassInput.None);
        }

        public void Enqueue(ScriptableRenderer renderer, CameraRenderer camera, RenderPassEvent when)
        {
            (frame, renderPassEvent) = (camera, when);
            renderer.EnqueuePass(this);
        }

        public override void RecordRenderGraph(RenderGraph renderGraph, ContextContainer frameData)
        {
            UniversalResourceData resources = frameData.Get<UniversalResourceData>();
            UniversalCameraData camera = frameData.Get<UniversalCameraData>();
            UniversalLightData lights = frameData.Get<UniversalLightData>();
            if (resources.isActiveTargetBackBuffer)
            {
                Log.Error("the camera draws straight to the screen; allow the renderer an intermediate texture", camera.camera);
                return;
            }

            using IUnsafeRenderGraphBuilder builder = renderGraph.AddUnsafePass(title, out PassData data);
            (data.Frame, data.Stage) = (frame, stage);
            data.Targets = new StageTargets
            {
                Camera = camera.camera,
                View = camera.GetViewMatrix(),
                Projection = camera.GetProjectionMatrix(),
                MainLight = lights.mainLightIndex < 0 ? null : lights.visibleLights[lights.mainLightIndex].light,
            };
            data.Color = resources.activeColorTexture;
            data.Depth = stage == Stage.Screen ? TextureHandle.nullHandle : resources.activeDepthTexture;
            data.SceneDepth = stage == Stage.Transparent ? resources.cameraDepthTexture : TextureHandle.nullHandle;
            builder.UseTexture(data.Color, AccessFlags.ReadWrite);
            if (data.Depth.IsValid())
                builder.UseTexture(data.Depth, AccessFlags.ReadWrite);
            if (data.SceneDepth.IsValid())
                builder.UseTexture(data.SceneDepth, AccessFlags.Read);
            // This also keeps the pass from being culled.
            builder.AllowGlobalStateModification(true);
            builder.SetRenderFunc(static (PassData pass, UnsafeGraphContext context) => Run(pass, context));
        }

        /// <summary>Only now do the handles have textures, whose size includes render scale and upscaling.</summary>
        private static void Run(PassData pass, UnsafeGraphContext context)
        {
            StageTargets targets = pass.Targets;
            RenderTexture color = pass.Color;
            if (color == null || color.dimension != TextureDimension.Tex2D)
            {
                Log.Error("the camera's target is not a plain 2D texture", targets.Camera);
                return;
            }
            (targets.Width, targets.Height) = (color.width, color.height);
            targets.Depth = targets.SceneColor = targets.Color = pass.Color;
            if (pass.Depth.IsValid())
                targets.Depth = pass.Depth;
            if (pass.SceneDepth.IsValid())
                targets.SceneDepth = (RenderTargetIdentifier)pass.SceneDepth;
            pass.Frame.Record(CommandBufferHelpers.GetNativeCommandBuffer(context.cmd), pass.Stage, targets);
        }

        private sealed class PassData
        {
            public CameraRenderer Frame;
            public Stage Stage;
            public StageTargets Targets;
            public TextureHandle Color, Depth, SceneDepth;
        }
    }
}
