using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;

namespace Mizzle
{
    /// <summary>
    /// Has a camera of the built-in pipeline draw Mizzle's effects. On the main camera it serves the scene view too.
    /// </summary>
    [ExecuteAlways, ImageEffectAllowedInSceneView, DisallowMultipleComponent, RequireComponent(typeof(Camera))]
    [AddComponentMenu("Mizzle/Mizzle Camera (Built-in Pipeline)")]
    public sealed class MizzleCamera : MonoBehaviour
    {
        /// <summary>This pipeline lists no visible lights, and a search for them allocates.</summary>
        private const double SecondsBetweenSearches = 0.5;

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
        [NonSerialized] private readonly List<Light> lights = new List<Light>();
        [NonSerialized] private double searchTime = double.NegativeInfinity;

        private bool IsDeferred => own.actualRenderingPath == RenderingPath.DeferredShading;

        private void OnEnable()
        {
            own = GetComponent<Camera>();
            if (GraphicsSettings.currentRenderPipeline != null)
            {
                Log.Error("this is for the built-in pipeline; in URP, add Mizzle's feature to the renderer", this);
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
            if (own.stereoEnabled)
                Log.Error("stereo cameras need URP", this);
            frame = own.stereoEnabled ? null : CameraRenderer.Begin(own, settings);
            if (frame == null)
                return;
            if (frame.Plan.HasTransparentStage || frame.Plan.HasMotion)
                own.depthTextureMode |= DepthTextureMode.Depth;
            if (Math.Abs(Time.realtimeSinceStartupAsDouble - searchTime) >= SecondsBetweenSearches)
            {
                searchTime = Time.realtimeSinceStartupAsDouble;
                lights.Clear();
                lights.AddRange(SceneLighting.FindAll<Light>());
            }
        }

        /// <summary>
        /// Refills the buffers, whose events are good for one frame. By now the projection has its jitter.
        /// </summary>
        private void OnPreRender()
        {
            if (atEvents == null)
                return;
            foreach (CommandBuffer commands in atEvents)
                commands.Clear();
            CameraPlan plan = frame?.Plan ?? default;
            // The deferred path skips the first event unless some opaque object has to be drawn forward.
            if (plan.HasImpostors)
                Record(atEvents[IsDeferred ? 1 : 0], Stage.Opaque);
            if (plan.HasTransparentStage)
                Record(atEvents[fluidOrder == FluidOrder.BeforeTransparents ? 1 : 2], Stage.Transparent);
            if (plan.HasMotion)
            {
                frame.Record(atEvents[2], Stage.Motion, Targets(BuiltinRenderTextureType.MotionVectors, default, 0, 0));
                atEvents[2].SetRenderTarget(BuiltinRenderTextureType.CameraTarget);
            }
            if (plan.Lens != null && plan.RainOrder == RainOrder.BeforePostProcessing)
                Record(atEvents[2], Stage.Screen);
        }

        /// <summary>
        /// Having this method also makes Unity draw the camera into a texture, which every stage relies on.
        /// </summary>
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
            StageTargets targets = Targets(BuiltinRenderTextureType.CameraTarget, CopyId, width, height);
            frame.Record(commands, stage, targets);
            if (stage == Stage.Transparent)
                MizzleFluidRenderer.RecordAll(commands, targets);
            commands.ReleaseTemporaryRT(CopyId);
            commands.SetRenderTarget(BuiltinRenderTextureType.CameraTarget);
        }

        private Light BrightestDirectionalLight()
        {
            Light best = null;
            foreach (Light light in lights)
            {
                if (SceneLighting.Shines(light) && light.type == LightType.Directional
                    && (best == null || light.intensity > best.intensity))
                    best = light;
            }
            return best;
        }

        private StageTargets Targets(RenderTargetIdentifier target, RenderTargetIdentifier scene, int width, int height)
        {
            return new StageTargets
            {
                Camera = own,
                Color = target,
                Depth = target,
                SceneColor = scene,
                SceneDepth = IsDeferred ? BuiltinRenderTextureType.ResolvedDepth : BuiltinRenderTextureType.Depth,
                Width = width,
                Height = height,
                View = own.worldToCameraMatrix,
                Projection = own.projectionMatrix,
                SteadyProjection = own.nonJitteredProjectionMatrix,
                MainLight = SceneLighting.Shines(RenderSettings.sun) ? RenderSettings.sun : BrightestDirectionalLight(),
                Lights = lights,
            };
        }
    }
}
