using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine.Rendering;
using N = System.Numerics;

namespace UnityEngine
{
    /// <summary>What the tests put in place of Unity's graphics device.</summary>
    internal interface IDevice
    {
        IntPtr Create(RenderTexture texture);
        void SetTarget(RenderTargetIdentifier color, RenderTargetIdentifier depth, int slice);
        void SetFloat(int name, float value);
        void SetTexture(int name, RenderTargetIdentifier texture);
        void Clear(bool isDepth);
        void Draw(Material material, int pass);
        void Draw(Mesh mesh);
        void Issue(IntPtr callback, int id, IntPtr data);
    }

    // Runtime/Export/Graphics/GraphicsEnums.cs
    [Flags] public enum CameraType { Game = 1, SceneView = 2, Preview = 4, Reflection = 16 }
    [Flags] public enum DepthTextureMode { None = 0, Depth = 1, MotionVectors = 4 }
    public enum FogMode { Linear = 1, Exponential, ExponentialSquared }
    public enum LightType { Spot, Directional, Point }
    public enum LightShadows { None, Hard }
    [Flags] public enum LightmapBakeType { Mixed = 1, Baked = 2, Realtime = 4 }
    public enum RenderingPath { Forward = 1, DeferredShading = 3 }

    // Runtime/Export/Camera/Camera.bindings.cs. It sees 90 degrees each way, from 0.1 to 100.
    public sealed class Camera : Behaviour
    {
        internal readonly List<(CameraEvent When, CommandBuffer Commands)> Buffers =
            new List<(CameraEvent, CommandBuffer)>();
        public CameraType cameraType { get; set; } = CameraType.Game;
        public int cullingMask { get; set; } = -1;
        public DepthTextureMode depthTextureMode { get; set; }
        public RenderingPath actualRenderingPath { get; internal set; } = RenderingPath.Forward;
        public RenderTexture targetTexture { get; set; }
        public SceneManagement.Scene scene { get; set; }
        public bool stereoEnabled { get; internal set; }
        public int scaledPixelWidth { get; internal set; }
        public int scaledPixelHeight => scaledPixelWidth;
        public Vector3 velocity => default;
        public Matrix4x4 worldToCameraMatrix =>
            Matrix4x4.TRS(transform.position, transform.rotation, new Vector3(1, 1, -1)).inverse;
        public Matrix4x4 projectionMatrix => nonJitteredProjectionMatrix;
        public Matrix4x4 nonJitteredProjectionMatrix =>
            Matrix4x4.Of(new N.Matrix4x4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -100.1f / 99.9f, -1, 0, 0, -20 / 99.9f, 0));
        public void AddCommandBuffer(CameraEvent evt, CommandBuffer buffer) => Buffers.Add((evt, buffer));
        public void RemoveCommandBuffer(CameraEvent evt, CommandBuffer buffer) => Buffers.Remove((evt, buffer));
    }

    // Runtime/Export/Graphics/Graphics.cs and Graphics.bindings.cs
    public class Graphics
    {
        internal static IDevice Device;
        public static void ExecuteCommandBuffer(CommandBuffer buffer) =>
            buffer.Commands.ForEach(command => command(Device));
        public static void Blit(Texture source, RenderTexture dest) { }
        public static void Blit(Texture source, RenderTexture dest, Vector2 scale, Vector2 offset) =>
            dest.Pixels = Enumerable.Range(0, dest.height)
            .Select(row => (int)(((row + 0.5f) / dest.height * scale.y + offset.y) * source.height))
            .SelectMany(row => source.Pixels.Skip(4 * source.width * row).Take(4 * source.width)).ToArray();
    }
    public sealed class GL
    {
        public static bool sRGBWrite { get; set; }
        public static Matrix4x4 GetGPUProjectionMatrix(Matrix4x4 proj, bool renderIntoTexture) =>
            Matrix4x4.Of(proj.Value
                * new N.Matrix4x4(1, 0, 0, 0, 0, renderIntoTexture ? -1 : 1, 0, 0, 0, 0, -0.5f, 0, 0, 0, 0.5f, 1));
    }
    public sealed class LightProbes : Object
    {
        internal static SphericalHarmonicsL2 Everywhere;
        public static void GetInterpolatedProbe(Vector3 position, Renderer renderer, out SphericalHarmonicsL2 probe) =>
            probe = Everywhere;
    }

    // Runtime/Export/Graphics/GraphicsRenderers.bindings.cs
    public class Renderer : Component { }

    // Runtime/Export/SystemInfo/SystemInfo.bindings.cs
    public sealed class SystemInfo { public static bool usesReversedZBuffer => true; }

    // Runtime/Export/Graphics/GraphicsManagers.bindings.cs
    public sealed class RenderSettings : Object
    {
        public static Light sun { get; set; }
        public static bool fog { get; set; }
        public static FogMode fogMode { get; set; }
        public static Color fogColor { get; set; }
        public static float fogDensity { get; set; }
        public static float fogStartDistance { get; set; }
        public static float fogEndDistance { get; set; }
    }

    // Runtime/Export/Graphics/GraphicsComponents.bindings.cs and Light.bindings.cs
    public struct LightBakingOutput { public bool isBaked; public LightmapBakeType lightmapBakeType; }
    public sealed class Light : Behaviour
    {
        public LightType type { get; set; } = LightType.Directional;
        public LightBakingOutput bakingOutput { get; set; }
        public LightShadows shadows { get; set; }
        public int cullingMask { get; set; } = -1;
        public float range { get; set; }
        public float spotAngle { get; set; }
        public float innerSpotAngle { get; set; }
        public float shadowStrength { get; set; } = 1;
        public float shadowNearPlane { get; set; }
        public Color color { get; set; }
        public float intensity { get; set; }
        public float colorTemperature { get; set; }
        public bool useColorTemperature { get; set; }
    }

    // Runtime/Export/Camera/ReflectionProbe.bindings.cs
    public sealed class ReflectionProbe : Behaviour
    {
        public enum ReflectionProbeEvent { ReflectionProbeAdded, ReflectionProbeRemoved }
        public static event Action<ReflectionProbe, ReflectionProbeEvent> reflectionProbeChanged;
        public static Texture defaultTexture { get; internal set; }
        public static Vector4 defaultTextureHDRDecodeValues => default;
        public Texture texture { get; internal set; }
        public Vector4 textureHDRDecodeValues => default;
        public int importance { get; set; }
        public Vector3 size { get; set; }
        public Bounds bounds => new Bounds(transform.position, size);
        internal void OnEnable() => reflectionProbeChanged?.Invoke(this, ReflectionProbeEvent.ReflectionProbeAdded);
    }
}

namespace UnityEngine.Rendering
{
    // Runtime/Export/Graphics/GraphicsEnums.cs
    public enum CameraEvent { AfterForwardOpaque = 11, BeforeForwardAlpha = 16, AfterForwardAlpha = 17 }
    public enum BuiltinRenderTextureType { CameraTarget = 2, Depth = 3, ResolvedDepth = 5, MotionVectors = 15 }
    public struct RenderTargetIdentifier
    {
        public const int AllDepthSlices = -1;
        internal Texture Texture;
        public RenderTargetIdentifier(BuiltinRenderTextureType type) => Texture = null;
        public static implicit operator RenderTargetIdentifier(BuiltinRenderTextureType type) => default;
        public static implicit operator RenderTargetIdentifier(int nameID) => default;
        public static implicit operator RenderTargetIdentifier(Texture tex) =>
            new RenderTargetIdentifier { Texture = tex };
    }

    // Runtime/Export/Graphics/RenderingCommandBuffer.cs and RenderingCommandBuffer.bindings.cs
    public class CommandBuffer : IDisposable
    {
        internal List<Action<IDevice>> Commands = new List<Action<IDevice>>();
        public string name { get; set; }
        public void Dispose() => Commands = null;
        public void Clear() => Commands.Clear();
        public void SetRenderTarget(RenderTargetIdentifier rt) => SetRenderTarget(rt, rt);
        public void SetRenderTarget(RenderTargetIdentifier rt, int mipLevel, CubemapFace cubemapFace) =>
            SetRenderTarget(rt);
        public void SetRenderTarget(RenderTargetIdentifier rt, int mipLevel, CubemapFace cubemapFace, int depthSlice) =>
            SetRenderTarget(rt, rt, mipLevel, cubemapFace, depthSlice);
        public void SetRenderTarget(RenderTargetIdentifier color, RenderTargetIdentifier depth) =>
            SetRenderTarget(color, depth, 0, CubemapFace.Unknown, 0);
        public void SetRenderTarget(RenderTargetIdentifier color, RenderTargetIdentifier depth, int mipLevel,
            CubemapFace cubemapFace, int depthSlice) =>
            Commands.Add(device => device.SetTarget(color, depth, depthSlice));
        public void ClearRenderTarget(bool clearDepth, bool clearColor, Color backgroundColor) =>
            Commands.Add(device => device.Clear(clearDepth));
        public void SetGlobalTexture(int nameID, RenderTargetIdentifier value) =>
            Commands.Add(device => device.SetTexture(nameID, value));
        public void DrawProcedural(Matrix4x4 matrix, Material material, int shaderPass, MeshTopology topology,
            int vertexCount) => Commands.Add(device => device.Draw(material, shaderPass));
        public void DrawMesh(Mesh mesh, Matrix4x4 matrix, Material material, int submeshIndex, int shaderPass) =>
            Commands.Add(device => device.Draw(mesh));
        public void IssuePluginEventAndData(IntPtr callback, int eventID, IntPtr data) =>
            Commands.Add(device => device.Issue(callback, eventID, data));
        public void SetGlobalFloat(int nameID, float value) => Commands.Add(device => device.SetFloat(nameID, value));
        public void SetGlobalVector(int nameID, Vector4 value) { }
        public void GenerateMips(RenderTexture rt) { }
        public void Blit(RenderTargetIdentifier source, RenderTargetIdentifier dest) { }
        public void GetTemporaryRT(
            int nameID, int width, int height, int depthBuffer, FilterMode filter, RenderTextureFormat format) { }
        public void ReleaseTemporaryRT(int nameID) { }
    }

    // Runtime/Export/Math/SphericalHarmonicsL2.bindings.cs
    public unsafe struct SphericalHarmonicsL2
    {
        private fixed float values[27];
        public float this[int rgb,
            int coefficient] { get => values[9 * rgb + coefficient]; set => values[9 * rgb + coefficient] = value; }
    }

    // Runtime/Export/Graphics/GraphicsSettings.bindings.cs
    public sealed class GraphicsSettings : Object
    {
        public static RenderPipelineAsset currentRenderPipeline { get; internal set; }
        public static bool lightsUseLinearIntensity { get; set; } = true;
        public static bool lightsUseColorTemperature { get; set; }
    }

    // Runtime/Export/RenderPipeline/RenderPipelineAsset.cs, CullingResults.cs and VisibleLight.cs
    public class RenderPipelineAsset : ScriptableObject { internal RenderPipelineAsset() { } }
    public struct CullingResults
    {
        public bool GetShadowCasterBounds(int lightIndex, out Bounds outBounds)
        {
            outBounds = default;
            return true;
        }
    }
    public struct VisibleLight { public Light light { get; internal set; } }
}
