using System;
using UnityEngine;
using UnityEngine.Rendering;
using Pass = Mizzle.Copier.Pass;

namespace Mizzle
{
    /// <summary>
    /// One picture of a camera. Each stage copies the camera's colour into a single-sampled, linear texture of the
    /// package's, has the plugin draw there, and copies it back with a shader of Unity's.
    /// </summary>
    internal sealed class Eye : IDisposable
    {
        // Rain has a view and a texture of its own, since upscaling changes the picture's size before it.
        private readonly OwnedTexture sceneColor = new OwnedTexture(OwnedTexture.Kind.Color);
        private readonly OwnedTexture rainColor = new OwnedTexture(OwnedTexture.Kind.Color);
        private readonly OwnedTexture depth = new OwnedTexture(OwnedTexture.Kind.Depth);
        private readonly OwnedTexture motion = new OwnedTexture(OwnedTexture.Kind.Motion);
        private View rainView;
        private (Matrix4x4 View, Matrix4x4 Projection)? current, previous;
        private bool hasDrawnScene;

        public View SceneView { get; private set; }

        public void Start()
        {
            // In multi-pass stereo, the camera starts once for each eye.
            if (hasDrawnScene)
                previous = current;
            hasDrawnScene = false;
        }

        public void Record(CommandBuffer commands, World world, Stage stage, in StageTargets targets,
            in CameraPlan plan, ViewDesc view, RecordDesc record)
        {
            record.Stages = new Stages
            {
                Opaque = stage == Stage.Opaque,
                Transparent = stage == Stage.Transparent,
                Screen = stage == Stage.Screen,
            };
            record.Camera.SetView(targets.View.ToFloats(), record.Camera.Origin);
            record.Camera.Projection = GL.GetGPUProjectionMatrix(targets.Projection, true).ToFloats();
            if (stage == Stage.Motion)
            {
                CopyMotionOut(commands, world.Copier, targets);
            }
            else if (stage == Stage.Screen)
            {
                (view.LayerMask, view.Lens) = (0, plan.Lens.Id);
                (rainView ??= world.Context.CreateView(view)).Update(view);
                record.View = rainView.Id;
                DrawRain(commands, world, targets, ref record);
            }
            else
            {
                view.LayerMask = plan.LayerMask;
                (SceneView ??= world.Context.CreateView(view)).Update(view);
                record.View = SceneView.Id;
                DrawScene(commands, world, targets, plan, ref record);
            }
        }

        public void Dispose()
        {
            SceneView?.Dispose();
            rainView?.Dispose();
            sceneColor.Dispose();
            rainColor.Dispose();
            depth.Dispose();
            motion.Dispose();
        }

        private static void SetCameraTarget(CommandBuffer commands, in StageTargets targets, bool withDepth)
        {
            if (withDepth)
                commands.SetRenderTarget(targets.Color, targets.Depth, 0, CubemapFace.Unknown, targets.Slice ?? 0);
            else
                commands.SetRenderTarget(targets.Color, 0, CubemapFace.Unknown, targets.Slice ?? 0);
        }

        private void DrawRain(CommandBuffer commands, World world, in StageTargets targets, ref RecordDesc record)
        {
            rainColor.Resize(targets.Width, targets.Height);
            record.ColorTarget = rainColor.Image;
            PluginEvent drawing = world.Keep(record);

            commands.SetRenderTarget(rainColor.Texture);
            commands.SetGlobalTexture(Copier.SceneColorId, targets.SceneColor);
            world.Copier.Draw(commands, Pass.ColorIn, targets.Slice);
            commands.Issue(drawing);
            SetCameraTarget(commands, targets, false);
            commands.SetGlobalTexture(Copier.ColorId, rainColor.Texture);
            world.Copier.Draw(commands, Pass.ColorOut);
        }

        private void DrawScene(
            CommandBuffer commands, World world, in StageTargets targets, in CameraPlan plan, ref RecordDesc record)
        {
            sceneColor.Resize(targets.Width, targets.Height);
            depth.Resize(targets.Width, targets.Height);
            (record.ColorTarget, record.DepthTarget) = (sceneColor.Image, depth.Image);
            current = (targets.View, GL.GetGPUProjectionMatrix(targets.SteadyProjection, true));
            if (plan.HasMotion)
                DescribeMotion(targets, ref record);
            PluginEvent drawing = world.Keep(record);

            bool isOpaque = record.Stages.Opaque;
            CopyIn(commands, world.Copier, targets, isOpaque, plan.HasMotion);
            commands.Issue(drawing);
            CopyOut(commands, world.Copier, targets, isOpaque, plan);
            hasDrawnScene = true;
        }

        private void DescribeMotion(in StageTargets targets, ref RecordDesc record)
        {
            motion.Resize(targets.Width, targets.Height);
            record.MotionOutput = motion.Image;
            var ahead = new Vector3(0, 0, -1);
            Vector3 jitter = GL.GetGPUProjectionMatrix(targets.Projection, true).MultiplyPoint(ahead)
                - current.Value.Projection.MultiplyPoint(ahead);
            record.Camera.Jitter = new Float2(jitter.x, jitter.y);
            (Matrix4x4 view, Matrix4x4 projection) = previous ?? current.Value;
            record.Camera.PreviousViewProjection =
                (projection * (view * record.Camera.Origin.ToTranslation())).ToFloats();
        }

        /// <summary>
        /// A depth prepass leaves impostors out of the camera's depth texture, so their own depth is kept.
        /// </summary>
        private void CopyIn(
            CommandBuffer commands, Copier copier, in StageTargets targets, bool isOpaque, bool hasMotion)
        {
            if (hasMotion && !hasDrawnScene)
            {
                commands.SetRenderTarget(motion.Texture);
                commands.ClearRenderTarget(false, true, default);
            }
            commands.SetRenderTarget(sceneColor.Texture, depth.Texture);
            if (!hasDrawnScene)
                commands.ClearRenderTarget(true, false, default);
            commands.SetGlobalTexture(Copier.SceneColorId, targets.SceneColor);
            copier.Draw(commands, Pass.ColorIn, targets.Slice);
            if (!isOpaque && targets.SceneDepth != null)
                copier.DrawDepth(commands, targets.SceneDepth.Value, 1, targets.Slice);
        }

        /// <summary>
        /// Impostors meet the scene in the camera's own depth test, so multisampled edges stay smooth.
        /// </summary>
        private void CopyOut(
            CommandBuffer commands, Copier copier, in StageTargets targets, bool isOpaque, in CameraPlan plan)
        {
            commands.SetGlobalTexture(Copier.ColorId, sceneColor.Texture);
            commands.SetGlobalTexture(Copier.DepthId, depth.Texture);
            if (isOpaque && plan.HasMotion)
            {
                commands.SetRenderTarget(motion.Texture);
                copier.Draw(commands, Pass.MotionDepth);
            }
            bool writesDepth = isOpaque || (plan.WritesDepth && targets.SceneDepth != null);
            SetCameraTarget(commands, targets, writesDepth);
            copier.Draw(commands, isOpaque ? Pass.ImpostorsOut : Pass.ColorOut);
            if (writesDepth && !isOpaque)
                copier.Draw(commands, Pass.DepthOut, targets.Slice);
        }

        private void CopyMotionOut(CommandBuffer commands, Copier copier, in StageTargets targets)
        {
            if (!hasDrawnScene || targets.SceneDepth == null)
                return;
            SetCameraTarget(commands, targets, false);
            commands.SetGlobalTexture(Copier.ColorId, motion.Texture);
            commands.SetGlobalTexture(Copier.SceneDepthId, targets.SceneDepth.Value);
            copier.Draw(commands, Pass.MotionOut, targets.Slice);
        }
    }
}
