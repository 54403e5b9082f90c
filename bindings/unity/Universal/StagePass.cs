using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;
using UnityEngine.Rendering.RenderGraphModule;
using UnityEngine.Rendering.Universal;

namespace Mizzle
{
    /// <summary>One stage as an unsafe pass, since a plugin may not draw inside a render pass of the graph's.</summary>
    internal sealed class StagePass : ScriptableRenderPass
    {
        private readonly List<Light> visibleLights = new List<Light>();
        private readonly Stage stage;
        private readonly string title;
        private CameraRenderer frame;

        public StagePass(Stage stage)
        {
            (this.stage, title) = (stage, $"Mizzle {stage}");
            requiresIntermediateTexture = true;
            ConfigureInput(ReadsDepth ? ScriptableRenderPassInput.Depth : ScriptableRenderPassInput.None);
        }

        private bool ReadsDepth => stage is Stage.Transparent or Stage.Motion;

        public void Enqueue(ScriptableRenderer renderer, CameraRenderer camera, RenderPassEvent when)
        {
            (frame, renderPassEvent) = (camera, when);
            renderer.EnqueuePass(this);
        }

        public override void RecordRenderGraph(RenderGraph renderGraph, ContextContainer frameData)
        {
            UniversalResourceData resources = frameData.Get<UniversalResourceData>();
            UniversalCameraData camera = frameData.Get<UniversalCameraData>();
            if (resources.isActiveTargetBackBuffer)
            {
                Log.Error("the camera draws straight to the screen; allow the renderer an intermediate texture",
                    camera.camera);
                return;
            }
            TextureHandle color = stage == Stage.Motion ? resources.motionVectorColor : resources.activeColorTexture;
            if (!color.IsValid())
                return;

            using IUnsafeRenderGraphBuilder builder = renderGraph.AddUnsafePass(title, out PassData data);
            (data.Frame, data.Stage, data.Camera, data.Color) = (frame, stage, camera, color);
            data.Targets = Describe(camera.camera, frameData.Get<UniversalLightData>());
            data.Depth = stage is Stage.Opaque or Stage.Transparent
                ? resources.activeDepthTexture
                : TextureHandle.nullHandle;
            data.SceneDepth = ReadsDepth ? resources.cameraDepthTexture : TextureHandle.nullHandle;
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
            if (color == null)
                return;
            (targets.Width, targets.Height) = (color.width, color.height);
            targets.Depth = targets.SceneColor = targets.Color = pass.Color;
            if (pass.Depth.IsValid())
                targets.Depth = pass.Depth;
            if (pass.SceneDepth.IsValid())
                targets.SceneDepth = (RenderTargetIdentifier)pass.SceneDepth;

            CommandBuffer commands = CommandBufferHelpers.GetNativeCommandBuffer(context.cmd);
            XRPass stereo = pass.Camera.xr;
            stereo.StopSinglePass(commands);
            // The first eye comes last, so that it is the one that the user's own renderers are told of.
            for (int view = stereo.singlePassEnabled ? 1 : 0; view >= 0; view--)
            {
                targets.Eye = stereo.singlePassEnabled ? view : stereo.multipassId % 2;
                targets.Slice = color.dimension == TextureDimension.Tex2DArray ? view : null;
                (targets.View, targets.Projection) =
                    (pass.Camera.GetViewMatrix(view), pass.Camera.GetProjectionMatrix(view));
                targets.SteadyProjection = stereo.enabled
                    ? stereo.GetProjMatrix(view)
                    : targets.Camera.projectionMatrix;
                pass.Frame.Record(commands, pass.Stage, targets);
            }
            stereo.StartSinglePass(commands);
            if (pass.Stage == Stage.Transparent)
                MizzleFluidRenderer.RecordAll(commands, targets);
        }

        private StageTargets Describe(Camera camera, UniversalLightData lights)
        {
            visibleLights.Clear();
            for (int index = 0; index < lights.visibleLights.Length; index++)
                visibleLights.Add(lights.visibleLights[index].light);
            Light main = lights.mainLightIndex < 0 ? null : visibleLights[lights.mainLightIndex];
            return new StageTargets { Camera = camera, MainLight = main, Lights = visibleLights };
        }

        private sealed class PassData
        {
            public CameraRenderer Frame;
            public Stage Stage;
            public UniversalCameraData Camera;
            public StageTargets Targets;
            public TextureHandle Color, Depth, SceneDepth;
        }
    }
}
