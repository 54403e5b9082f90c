using System;
using UnityEngine;
using UnityEngine.Rendering;

namespace Mizzle
{
    /// <summary>
    /// Draws a camera's stages, in either pipeline. Each copies the camera's colour into a single-sampled, linear
    /// texture of the package's, has the plugin draw there, and copies it back with a shader of Unity's.
    /// </summary>
    internal sealed class CameraRenderer : IDisposable
    {
        // Rain has a view and a texture of its own, since upscaling changes the picture's size before it.
        private readonly OwnedTexture sceneColor = new OwnedTexture(OwnedTexture.Kind.Color);
        private readonly OwnedTexture rainColor = new OwnedTexture(OwnedTexture.Kind.Color);
        private readonly OwnedTexture depth = new OwnedTexture(OwnedTexture.Kind.Depth);
        private readonly Reflection reflection = new Reflection();
        private World world;
        private View rainView;
        private bool holdsImpostorDepth;

        public enum Stage
        {
            Opaque,
            Transparent,
            Screen,
        }

        public CameraPlan Plan { get; private set; }

        public View SceneView { get; private set; }

        /// <summary>Starts a camera's frame, after <see cref="World.Prepare"/>. Null if there is nothing to draw.</summary>
        public static CameraRenderer Begin(Camera camera, ViewSettings settings)
        {
            World world = World.Existing;
            CameraPlan plan = world != null && CameraPlan.Serves(camera) ? CameraPlan.Of(camera) : default;
            if (plan.IsEmpty)
                return null;
            try
            {
                MizzleException.Check(Native.UnityCheck());
                if (camera.stereoEnabled)
                    throw new MizzleException(Result.Unsupported, "stereo cameras are not supported");
                CameraRenderer renderer = world.Cameras.Get(camera);
                renderer.Begin(world, plan, settings);
                return renderer;
            }
            catch (MizzleException error)
            {
                Log.Error(error.Message, camera);
                return null;
            }
        }

        public void Record(CommandBuffer commands, Stage stage, in StageTargets targets)
        {
            try
            {
                if (stage != Stage.Transparent || Plan.HasFluidOrSprites)
                    Draw(commands, stage, targets);
            }
            catch (MizzleException error)
            {
                Log.Error(error.Message, targets.Camera);
            }
            if (stage == Stage.Transparent && Plan.HasOwnRenderers)
                MizzleFluidRenderer.RecordAll(commands, targets);
        }

        public void Dispose()
        {
            SceneView?.Dispose();
            rainView?.Dispose();
            sceneColor.Dispose();
            rainColor.Dispose();
            depth.Dispose();
            reflection.Dispose();
        }

        private static RecordDesc Describe(Stage stage, in StageTargets targets)
        {
            RecordDesc record = RecordDesc.Default;
            record.Stages = new Stages { Opaque = stage == Stage.Opaque, Transparent = stage == Stage.Transparent, Screen = stage == Stage.Screen };
            Matrix4x4 toWorld = targets.View.inverse;
            record.Camera.SetView(targets.View.ToFloats(), new Double3(toWorld[12], toWorld[13], toWorld[14]));
            // Unity turns the picture over in a render texture, under a viewport that has +Y at the first row.
            record.Camera.Projection = GL.GetGPUProjectionMatrix(targets.Projection, true).ToFloats();
            record.Camera.ClipYUp = true;
            record.Camera.ReversedZ = SystemInfo.usesReversedZBuffer;
            record.Camera.Velocity = targets.Camera.velocity.ToFloats();
            return record;
        }

        private void Begin(World owner, in CameraPlan plan, ViewSettings settings)
        {
            (world, Plan, holdsImpostorDepth) = (owner, plan, false);
            ViewDesc desc = settings.Write(ViewDesc.Default, world.Textures);
            desc.LayerMask = plan.LayerMask;
            (SceneView ??= world.Context.CreateView(desc)).Update(desc);
            (desc.LayerMask, desc.Lens) = (0, plan.Lens?.Id ?? default);
            (rainView ??= world.Context.CreateView(desc)).Update(desc);
        }

        private void Draw(CommandBuffer commands, Stage stage, in StageTargets targets)
        {
            OwnedTexture color = stage == Stage.Screen ? rainColor : sceneColor;
            color.Resize(targets.Width, targets.Height);
            RecordDesc record = Describe(stage, targets);
            SceneLighting.Describe(ref record.Lighting, targets.MainLight, Plan.ProbePosition);
            (record.View, record.ColorTarget) = ((stage == Stage.Screen ? rainView : SceneView).Id, color.Image);
            if (stage != Stage.Screen)
            {
                holdsImpostorDepth &= !depth.Resize(targets.Width, targets.Height);
                record.DepthTarget = depth.Image;
                (Texture cube, Vector4 decode) = world.Lighting.ReflectionAt(Plan.ProbePosition);
                if (cube != null)
                    record.Environment = reflection.Update(commands, world.Copier, cube, decode);
            }
            PluginEvent drawing = Prepare(record);

            CopyIn(commands, stage, targets, color);
            unsafe
            {
                commands.IssuePluginEventAndData((IntPtr)drawing.Callback, drawing.EventId, (IntPtr)drawing.Data);
            }
            CopyOut(commands, stage, targets, color);
            world.HasDrawn = true;
        }

        private unsafe PluginEvent Prepare(RecordDesc record)
        {
            fixed (LentBuffer* buffers = BufferTable.Lent)
            {
                record.Buffers = buffers;
                record.BufferCount = (uint)BufferTable.Lent.Length;
                return world.Context.UnityPrepare(record);
            }
        }

        /// <summary>A depth prepass leaves impostors out of the camera's depth texture, so their own depth is kept.</summary>
        private void CopyIn(CommandBuffer commands, Stage stage, in StageTargets targets, OwnedTexture color)
        {
            if (stage == Stage.Screen)
                commands.SetRenderTarget(color.Texture);
            else
                commands.SetRenderTarget(color.Texture, depth.Texture);
            if (stage != Stage.Screen && !holdsImpostorDepth)
                commands.ClearRenderTarget(true, false, default);
            commands.SetGlobalTexture(Copier.ColorId, targets.SceneColor);
            world.Copier.Draw(commands, Copier.Pass.ColorIn);
            if (stage == Stage.Transparent && targets.SceneDepth != null)
            {
                commands.SetGlobalTexture(Copier.SceneDepthId, targets.SceneDepth.Value);
                world.Copier.Draw(commands, Copier.Pass.DepthIn);
            }
            holdsImpostorDepth |= stage == Stage.Opaque;
        }

        /// <summary>Impostors meet the scene in the camera's own depth test, so multisampled edges stay smooth.</summary>
        private void CopyOut(CommandBuffer commands, Stage stage, in StageTargets targets, OwnedTexture color)
        {
            bool writesDepth = stage == Stage.Opaque || (stage == Stage.Transparent && Plan.WritesDepth && targets.SceneDepth != null);
            if (writesDepth)
            {
                commands.SetRenderTarget(targets.Color, targets.Depth);
                commands.SetGlobalTexture(Copier.DepthId, depth.Texture);
            }
            else
            {
                commands.SetRenderTarget(targets.Color);
            }
            commands.SetGlobalTexture(Copier.ColorId, color.Texture);
            world.Copier.Draw(commands, stage == Stage.Opaque ? Copier.Pass.ImpostorsOut : Copier.Pass.ColorOut);
            if (stage == Stage.Transparent && writesDepth)
                world.Copier.Draw(commands, Copier.Pass.DepthOut);
        }
    }
}
