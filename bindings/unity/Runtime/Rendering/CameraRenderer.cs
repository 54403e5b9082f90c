using System;
using UnityEngine;
using UnityEngine.Rendering;

namespace Mizzle
{
    /// <summary>Draws a camera's stages, in either pipeline, and holds what its eyes share.</summary>
    internal sealed class CameraRenderer : IDisposable
    {
        private readonly Eye[] eyes = { new Eye(), new Eye() };
        private readonly Reflection reflection = new Reflection();
        private readonly ShadowMap shadows = new ShadowMap();
        private World world;
        private ViewDesc viewSettings;

        /// <summary>What every record call of the frame starts from.</summary>
        private RecordDesc common;
        private bool isLit;

        public CameraPlan Plan { get; private set; }

        /// <summary>For the pipeline to fill before <see cref="RecordShadows"/>.</summary>
        public ShadowAtlas Atlas { get; } = new ShadowAtlas();

        public View SceneView => eyes[0].SceneView;

        /// <summary>
        /// Starts a camera's frame, after <see cref="World.Prepare"/>. Null if there is nothing to draw.
        /// </summary>
        public static CameraRenderer Begin(Camera camera, ViewSettings settings)
        {
            World world = World.Existing;
            CameraPlan plan = world != null && CameraPlan.Serves(camera) ? CameraPlan.Of(camera) : default;
            if (plan.IsEmpty)
                return null;
            try
            {
                MizzleException.Check(Native.UnityCheck());
            }
            catch (MizzleException error)
            {
                Log.Error(error.Message, camera);
                return null;
            }
            CameraRenderer renderer = world.Cameras.Get(camera);
            (renderer.world, renderer.Plan) = (world, plan);
            renderer.Start(camera, settings);
            return renderer;
        }

        /// <summary>Comes before the stages, which then receive the atlas's shadows.</summary>
        public void RecordShadows(CommandBuffer commands, Camera camera)
        {
            try
            {
                shadows.Record(commands, world, Atlas, Plan.CasterMask, ref common);
            }
            catch (MizzleException error)
            {
                Log.Error(error.Message, camera);
            }
        }

        public void Record(CommandBuffer commands, Stage stage, in StageTargets targets)
        {
            try
            {
                if (stage == Stage.Transparent && !Plan.HasFluidOrSprites)
                    return;
                Light(commands, targets);
                eyes[targets.Eye].Record(commands, world, stage, targets, Plan, viewSettings, common);
            }
            catch (MizzleException error)
            {
                Log.Error(error.Message, targets.Camera);
            }
        }

        public void Dispose()
        {
            Array.ForEach(eyes, eye => eye.Dispose());
            reflection.Dispose();
            shadows.Dispose();
        }

        private void Start(Camera camera, ViewSettings settings)
        {
            (viewSettings, common, isLit) =
                (settings.Write(ViewDesc.Default, world.Textures), RecordDesc.Default, false);
            Vector3 eye = camera.transform.position;
            common.Camera.Origin = new Double3(eye.x, eye.y, eye.z);
            common.Camera.Velocity = camera.velocity.ToFloats();
            common.Camera.FrameSeconds = Application.isPlaying ? Time.deltaTime : 0;
            // Unity turns the picture over in a render texture, under a viewport that has +Y at the first row.
            common.Camera.ClipYUp = true;
            common.Camera.ReversedZ = SystemInfo.usesReversedZBuffer;
            Array.ForEach(eyes, own => own.Start());
        }

        private void Light(CommandBuffer commands, in StageTargets targets)
        {
            if (isLit)
                return;
            SceneLighting.Describe(ref common.Lighting, targets.MainLight, Plan.ProbePosition);
            SceneLamps.Describe(ref common.Lighting, targets.Lights, Plan, common.Camera.Origin);
            if (Plan.HasImpostors || Plan.HasFluidOrSprites)
            {
                (Texture cube, Vector4 decode) = world.Lighting.ReflectionAt(Plan.ProbePosition);
                if (cube != null)
                    common.Environment = reflection.Update(commands, world.Copier, cube, decode);
            }
            isLit = true;
        }
    }
}
