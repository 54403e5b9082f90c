using System;
using UnityEngine;
using UnityEngine.Rendering;
using Stage = Mizzle.CameraRenderer.Stage;

namespace Mizzle
{
    /// <summary>Has a camera of the built-in pipeline draw Mizzle's effects. On the main camera it serves the scene view too.</summary>
    [ExecuteAlways, ImageEffectAllowedInSceneView, DisallowMultipleComponent, RequireComponent(typeof(Camera))]
    [AddComponentMenu("Mizzle/Mizzle Camera (Built-in Pipeline)")]
    public sealed class MizzleCamera : MonoBehaviour
    {
        private static readonly int CopyId = Shader.PropertyToID("_MizzleCameraCopy");

        private static readonly CameraEvent[] Events =
        {
            CameraEvent.AfterForwardOpaque, CameraEvent.BeforeForwardAlpha, CameraEvent.AfterForwardAlpha,
        };

        /// <summary>Where fluids and soft particles come among transparent objects.</summary>
        [Tooltip("Before transparent objects, liquid shows inside a glass. After them, it refracts them.")]
        public FluidOrder fluidOrder;

        /// <summary>The view's settings.</summary>
        public ViewSettings settings = new ViewSettings();

        [NonSerialized] private Camera own;
        [NonSerialized] private CommandBuffer[] atEvents;
        [NonSerialized] private CommandBuffer imageEffect;
        [NonSerialized] private CameraRenderer frame;

        private void OnEnable()
        {
            own = GetComponent<Camera>();
            if (GraphicsSettings.currentRenderPipeline != null)
            {
                Log.Error("this component is for the built-in pipeline; in URP, add the Mizzle Renderer Feature to the renderer", this);
                return;
            }
            imageEffect = new CommandBuffer { name = "Mizzle rain" };
            atEvents = Array.ConvertAll(Events, _ => new CommandBuffer { name = "Mizzle" });
            for (int index = 0; index < Events.Length; index++)
                own.AddCommandBuffer(Events[index], atEvents[index]);
        }

        private void OnDisable()
        {
            for (int index = 0; atEvents != null && index < Events.Length; index++)
            {
                own.RemoveCommandBuffer(Events[index], atEvents[index]);
                atEvents[index].Dispose();
            }
            imageEffect?.Dispose();
            (atEvents, imageEffect, frame) = (null, null, null);
        }

        private void OnPreCull()
        {
            if (atEvents == null)
                return;
            World.Prepare(own);
            frame = CameraRenderer.Begin(own, settings);
            if (frame != null && frame.Plan.HasTransparentStage)
                own.depthTextureMode |= DepthTextureMode.Depth;
        }

        /// <summary>Refills the buffers, whose events are good for one frame. By now the projection has its jitter.</summary>
        private void OnPreRender()
        {
            if (atEvents == null)
                return;
            foreach (CommandBuffer commands in atEvents)
                commands.Clear();
            CameraPlan plan = frame?.Plan ?? default;
            if (plan.HasImpostors)
                Record(atEvents[0], Stage.Opaque);
            if (plan.HasTransparentStage)
                Record(atEvents[fluidOrder == FluidOrder.BeforeTransparents ? 1 : 2], Stage.Transparent);
            if (plan.Lens != null && plan.RainOrder == RainOrder.BeforePostProcessing)
                Record(atEvents[2], Stage.Screen);
        }

        /// <summary>Having this method also makes Unity draw the camera into a texture, which every stage relies on.</summary>
        private void OnRenderImage(RenderTexture source, RenderTexture destination)
        {
            if (frame?.Plan.Lens != null && frame.Plan.RainOrder == RainOrder.AfterPostProcessing)
            {
                imageEffect.Clear();
                frame.Record(imageEffect, Stage.Screen, Targets(source, source, source.width, source.height));
                Graphics.ExecuteCommandBuffer(imageEffect);
            }
            Graphics.Blit(source, destination);
        }

        /// <summary>Only a blit can read the camera's target.</summary>
        private void Record(CommandBuffer commands, Stage stage)
        {
            (int width, int height) = (own.scaledPixelWidth, own.scaledPixelHeight);
            commands.GetTemporaryRT(CopyId, width, height, 0, FilterMode.Point, RenderTextureFormat.ARGBHalf);
            commands.Blit(BuiltinRenderTextureType.CameraTarget, CopyId);
            frame.Record(commands, stage, Targets(BuiltinRenderTextureType.CameraTarget, CopyId, width, height));
            commands.ReleaseTemporaryRT(CopyId);
            commands.SetRenderTarget(BuiltinRenderTextureType.CameraTarget);
        }

        private StageTargets Targets(RenderTargetIdentifier target, RenderTargetIdentifier scene, int width, int height)
        {
            bool isDeferred = own.actualRenderingPath == RenderingPath.DeferredShading;
            return new StageTargets
            {
                Camera = own,
                Color = target,
                Depth = target,
                SceneColor = scene,
                SceneDepth = new RenderTargetIdentifier(isDeferred ? BuiltinRenderTextureType.ResolvedDepth : BuiltinRenderTextureType.Depth),
                Width = width,
                Height = height,
                View = own.worldToCameraMatrix,
                Projection = own.projectionMatrix,
                MainLight = RenderSettings.sun,
            };
        }
    }
}
