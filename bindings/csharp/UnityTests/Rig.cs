using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using Mizzle.Sample;
using Unity.Collections;
using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;
using UnityEngine.Rendering.RenderGraphModule;
using UnityEngine.Rendering.Universal;
using Object = UnityEngine.Object;

namespace Mizzle.Tests
{
    /// <summary>
    /// A scene with a camera at (0, 0, -4) that looks along +Z, and the two pipelines' frames. The plugin really draws.
    /// The package's shader does not run: clears and a read-back take the place of its copies.
    /// </summary>
    internal sealed class Rig : IDevice, IDisposable
    {
        public const int Size = 64, AtlasSize = 256;
        public const float Backdrop = 0.25f;

        public static readonly Gpu Gpu = new Gpu(Size, Size);

        private readonly Dictionary<int, Texture> globals = new Dictionary<int, Texture>();
        private readonly Dictionary<int, float> floats = new Dictionary<int, float>();
        private Texture colorTarget, depthTarget;
        private int targetSlice;

        static Rig() => Gpu.LoadPlugin();

        public Rig()
        {
            (Graphics.Device, Application.isPlaying, Gpu.IsVulkan) = (this, true, true);
            (RenderSettings.sun, ReflectionProbe.defaultTexture, LightProbes.Everywhere) = (null, null, default);
            RenderSettings.fog = false;
            Debug.Console.Clear();
            Camera.transform.position = new Vector3(0, 0, -4);
            Camera.scaledPixelWidth = Size;
            Camera.name = Guid.NewGuid().ToString();
            Feature.Create();
        }

        private delegate void RenderEvent(int id, IntPtr data);

        public Camera Camera { get; } = new GameObject().AddComponent<Camera>();

        public MizzleRendererFeature Feature { get; } = ScriptableObject.CreateInstance<MizzleRendererFeature>();

        /// <summary>The last frame's events of the pipeline, copies and draws, with a space after each.</summary>
        public string Steps { get; private set; }

        /// <summary>The depth of a wall over the whole picture, or 0 for none.</summary>
        public float SceneDepth { get; set; }

        /// <summary>The depth of a roof over the whole of the shadow atlas, or 0 for none.</summary>
        public float AtlasDepth { get; set; }

        public Vector3 Jitter { get; set; }

        public XRPass Stereo { get; } = new XRPass();

        /// <summary>The slice of the camera's target that becomes the picture.</summary>
        public int ShownSlice { get; set; }

        /// <summary>Counted from the bottom left, as in all of Unity's textures.</summary>
        public static Float3 Pixel(int x, int y) => Gpu.Pixel(x, y);

        public static bool Shows(int x, int y) => !Pixel(x, y).Equals(new Float3(Backdrop, Backdrop, Backdrop));

        /// <summary>An actor with one particle of radius 1, which is 8 pixels at the origin.</summary>
        public static MizzleActor Actor(LookAsset look, Vector3 position = default)
        {
            MizzleActor actor = new GameObject().AddComponent<MizzleActor>();
            (actor.look, actor.transform.position) = (look, position);
            actor.SetParticles(new Vector3[1], 1);
            return actor;
        }

        public static T Look<T>()
            where T : LookAsset => ScriptableObject.CreateInstance<T>();

        public void DrawUniversal(CameraRenderType type = CameraRenderType.Base, float renderScale = 1) => Frame(() =>
        {
            GraphicsSettings.currentRenderPipeline = new RenderPipelineAsset();
            var camera = new UniversalCameraData { camera = Camera, renderType = type, Jitter = Jitter, xr = Stereo };
            var (renderer, data) =
                (new ScriptableRenderer(), new RenderingData { cameraData = new CameraData { Data = camera } });
            Feature.OnCameraPreCull(renderer, data.cameraData);
            Feature.AddRenderPasses(renderer, ref data);

            TextureHandle Transient() =>
                new TextureHandle { Texture = Target((int)(Size * renderScale), Stereo.singlePassEnabled) };
            var resources = new UniversalResourceData
            {
                activeColorTexture = Transient(),
                activeDepthTexture = Transient(),
                motionVectorColor = Transient(),
            };
            resources.mainShadowsTexture = new TextureHandle { Texture = Target(AtlasSize) };
            var shadows = new UniversalShadowData { supportsMainLightShadows = true, mainLightShadowCascadesCount = 3 };
            shadows.mainLightShadowmapWidth = shadows.mainLightShadowmapHeight = AtlasSize;
            resources.isActiveTargetBackBuffer = !renderer.Queue.Any(pass => pass.requiresIntermediateTexture);
            if (renderer.Queue.Any(pass => pass.input == ScriptableRenderPassInput.Depth))
                resources.cameraDepthTexture = Transient();
            VisibleLight[] visible = Object.Alive.OfType<Light>()
                .Select(light => new VisibleLight { light = light }).ToArray();
            var lights = new UniversalLightData
            {
                mainLightIndex = Array.FindIndex(visible, own => own.light == RenderSettings.sun),
            };
            lights.visibleLights = new NativeArray<VisibleLight>(visible, Allocator.Persistent);

            var recorded = new List<(RenderPassEvent, CommandBuffer)>();
            foreach (ScriptableRenderPass pass in renderer.Queue.OrderBy(pass => pass.renderPassEvent))
            {
                var (graph, commands) = (new RenderGraph(), new CommandBuffer());
                ContextItem[] items = { camera, resources, lights, shadows, new UniversalRenderingData() };
                pass.RecordRenderGraph(graph, new ContextContainer { Items = items });
                graph.Execute(commands);
                recorded.Add((pass.renderPassEvent, commands));
            }
            Execute(recorded);
        });

        public void DrawBuiltIn() => Frame(() =>
        {
            GraphicsSettings.currentRenderPipeline = null;
            MizzleCamera component =
                Camera.GetComponent<MizzleCamera>() ?? Camera.gameObject.AddComponent<MizzleCamera>();
            component.Send("OnPreCull");
            component.Send("OnPreRender");
            bool isForward = Camera.actualRenderingPath == RenderingPath.Forward;
            Execute(Camera.Buffers.Where(buffer => isForward || buffer.When != CameraEvent.AfterForwardOpaque)
                .OrderBy(buffer => buffer.When));
            Steps += "OnRenderImage ";
            component.Send("OnRenderImage", Target(Size), null);
        });

        /// <summary>Fails a test that left an error in the console.</summary>
        public void Dispose()
        {
            World.Existing?.Dispose();
            foreach (Object alive in Object.Alive.ToArray().Where(alive => alive != null))
                Object.DestroyImmediate(alive);
            Assert.Equal(string.Join("\n", Debug.Console), "");
        }

        IntPtr IDevice.Create(RenderTexture texture) =>
            Gpu.CreateImage(texture.width, texture.height, texture.format == RenderTextureFormat.Depth,
                texture.dimension == TextureDimension.Cube);

        void IDevice.SetTarget(RenderTargetIdentifier color, RenderTargetIdentifier depth, int slice) =>
            (colorTarget, depthTarget, targetSlice) = (color.Texture, depth.Texture, slice);

        void IDevice.SetTexture(int name, RenderTargetIdentifier texture) => globals[name] = texture.Texture;

        void IDevice.SetFloat(int name, float value) => floats[name] = value;

        void IDevice.Clear(bool isDepth)
        {
            Steps += "Clear ";
            Gpu.Clear((isDepth ? depthTarget : colorTarget).Pointer, default);
        }

        void IDevice.Draw(Material material, int pass)
        {
            Steps += $"{(Copier.Pass)pass} ";
            switch ((Copier.Pass)pass)
            {
                case Copier.Pass.ColorIn:
                    Assert.Equal(material.Keyword != null,
                        globals[Copier.SceneColorId]?.dimension == TextureDimension.Tex2DArray);
                    Gpu.Clear(colorTarget.Pointer, new Float4(Backdrop, Backdrop, Backdrop, 1));
                    break;
                case Copier.Pass.DepthIn when depthTarget.Pointer != IntPtr.Zero:
                    float depth =
                        floats[Copier.DepthScaleId] * (depthTarget.width == AtlasSize ? AtlasDepth : SceneDepth);
                    if (depth > 0)
                        Gpu.Clear(depthTarget.Pointer, new Float4(depth, 0, 0, 0));
                    break;
                case Copier.Pass.CubeIn:
                    byte[] sky = globals[Copier.CubeId].Pixels;
                    Gpu.Clear(colorTarget.Pointer, new Float4(sky[0], sky[1], sky[2], 1));
                    break;
                case Copier.Pass.ColorOut or Copier.Pass.ImpostorsOut or Copier.Pass.MotionOut:
                    if (targetSlice == ShownSlice)
                        Gpu.Show(globals[Copier.ColorId].Pointer);
                    break;
            }
        }

        void IDevice.Draw(Mesh mesh) =>
            Steps += $"Mesh{mesh.SubMesh.indexCount}{(targetSlice < 0 ? "InAllSlices" : "")} ";

        void IDevice.Issue(IntPtr callback, int id, IntPtr data)
        {
            Steps += id == Gpu.DrawEvent ? "Plugin " : "";
            Marshal.GetDelegateForFunctionPointer<RenderEvent>(callback)(id, data);
        }

        private static RenderTexture Target(int size, bool isArray = false) =>
            new RenderTexture(size, size, GraphicsFormat.R16G16B16A16_SFloat, GraphicsFormat.None)
            {
                dimension = isArray ? TextureDimension.Tex2DArray : TextureDimension.Tex2D,
            };

        private void Execute<T>(IEnumerable<(T When, CommandBuffer Commands)> buffers)
        {
            foreach ((T when, CommandBuffer commands) in buffers.Where(buffer => buffer.Commands.Commands.Count > 0))
            {
                Steps += $"{when} ";
                Graphics.ExecuteCommandBuffer(commands);
            }
        }

        private void Frame(Action draw)
        {
            (Time.frameCount, Time.timeAsDouble, Steps) = (Time.frameCount + 1, Time.timeAsDouble + 1, "");
            Gpu.RunFrame(draw);
            World.Existing?.Context.UnityTakeError();
        }
    }
}
