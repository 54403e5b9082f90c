using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using Unity.Collections;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering.RenderGraphModule;

[assembly: InternalsVisibleTo("UnityTests")]

namespace UnityEngine.Rendering
{
    // com.unity.render-pipelines.core/Runtime/Common/ContextContainer.cs
    public abstract class ContextItem { }
    public class ContextContainer
    {
        internal ContextItem[] Items;
        public T Get<T>() where T : ContextItem, new() => Items.OfType<T>().Single();
    }

    // com.unity.render-pipelines.core/Runtime/CommandBuffers/CommandBufferHelpers.cs
    public class UnsafeCommandBuffer { internal CommandBuffer Inner; }
    public struct CommandBufferHelpers
    {
        public static CommandBuffer GetNativeCommandBuffer(UnsafeCommandBuffer baseBuffer) => baseBuffer.Inner;
    }
}

namespace UnityEngine.Experimental.Rendering
{
    // com.unity.render-pipelines.core/Runtime/XR/XRPass.cs
    public class XRPass
    {
        internal Camera[] Eyes = Array.Empty<Camera>();
        public bool enabled => Eyes.Length > 0;
        public bool singlePassEnabled => Eyes.Length > 1;
        public int multipassId { get; internal set; }
        public Matrix4x4 GetProjMatrix(int viewIndex = 0) => Eyes[viewIndex].projectionMatrix;
        public void StartSinglePass(UnityEngine.Rendering.CommandBuffer cmd) { }
        public void StopSinglePass(UnityEngine.Rendering.CommandBuffer cmd) { }
    }
}

namespace UnityEngine.Rendering.RenderGraphModule
{
    // com.unity.render-pipelines.core/Runtime/RenderGraph/RenderGraphResourceTexture.cs
    public struct TextureHandle
    {
        internal RenderTexture Texture;
        public static TextureHandle nullHandle => default;
        public bool IsValid() => Texture != null;
        public static implicit operator RenderTargetIdentifier(TextureHandle texture) => (RenderTexture)texture;
        public static implicit operator Texture(TextureHandle texture) => (RenderTexture)texture;
        public static implicit operator RenderTexture(TextureHandle texture) =>
            RenderGraph.Usable.Contains(texture.Texture)
                ? texture.Texture
                : throw new InvalidOperationException("No running pass uses the texture.");
    }

    // com.unity.render-pipelines.core/Runtime/RenderGraph/IRenderGraphBuilder.cs
    public interface IBaseRenderGraphBuilder : IDisposable
    {
        void UseTexture(in TextureHandle input, AccessFlags flags = AccessFlags.Read);
        void AllowGlobalStateModification(bool value);
    }
    public interface IUnsafeRenderGraphBuilder : IBaseRenderGraphBuilder
    {
        void SetRenderFunc<PassData>(BaseRenderFunc<PassData, UnsafeGraphContext> renderFunc)
            where PassData : class, new();
    }

    // com.unity.render-pipelines.core/Runtime/RenderGraph/RenderGraph.cs
    [Flags] public enum AccessFlags { None = 0, Read = 1, Write = 2, ReadWrite = Read | Write }
    public delegate void BaseRenderFunc<PassData, ContextType>(PassData data, ContextType renderGraphContext)
        where PassData : class, new();
    public class UnsafeGraphContext { public UnsafeCommandBuffer cmd { get; internal set; } }
    public class RenderGraph
    {
        internal static List<RenderTexture> Usable = new List<RenderTexture>();
        private readonly List<Pass> passes = new List<Pass>();
        public IUnsafeRenderGraphBuilder AddUnsafePass<PassData>(string passName, out PassData passData)
            where PassData : class, new()
        {
            passes.Add(new Pass { Data = passData = new PassData() });
            return passes.Last();
        }
        internal void Execute(CommandBuffer commands)
        {
            foreach (Pass pass in passes)
            {
                Usable = pass.Textures;
                pass.Run(new UnsafeGraphContext { cmd = new UnsafeCommandBuffer { Inner = commands } });
            }
            Usable = new List<RenderTexture>();
        }
        private sealed class Pass : IUnsafeRenderGraphBuilder
        {
            public readonly List<RenderTexture> Textures = new List<RenderTexture>();
            public object Data;
            public Action<UnsafeGraphContext> Run;
            public void UseTexture(in TextureHandle input, AccessFlags flags) =>
                Textures.Add(input.Texture ?? throw new ArgumentException("The handle is not valid."));
            public void AllowGlobalStateModification(bool value) { }
            public void SetRenderFunc<T>(BaseRenderFunc<T, UnsafeGraphContext> renderFunc) where T : class, new() =>
                Run = context => renderFunc((T)Data, context);
            public void Dispose() { }
        }
    }
}

namespace UnityEngine.Rendering.Universal
{
    // com.unity.render-pipelines.universal/Runtime/Passes/ScriptableRenderPass.cs
    [Flags] public enum ScriptableRenderPassInput { None = 0, Depth = 1 }
    public enum RenderPassEvent
    {
        AfterRenderingShadows = 100, AfterRenderingOpaques = 300, AfterRenderingSkybox = 400,
            AfterRenderingTransparents = 500,
        BeforeRenderingPostProcessing = 550, AfterRenderingPostProcessing = 600,
    }
    public abstract class ScriptableRenderPass
    {
        public RenderPassEvent renderPassEvent { get; set; }
        public bool requiresIntermediateTexture { get; set; }
        public ScriptableRenderPassInput input { get; private set; }
        public void ConfigureInput(ScriptableRenderPassInput passInput) => input = passInput;
        public virtual void RecordRenderGraph(RenderGraph renderGraph, ContextContainer frameData) { }
    }

    // com.unity.render-pipelines.universal/Runtime/ScriptableRenderer.cs
    public class ScriptableRenderer
    {
        internal readonly List<ScriptableRenderPass> Queue = new List<ScriptableRenderPass>();
        public void EnqueuePass(ScriptableRenderPass pass) => Queue.Add(pass);
    }

    // com.unity.render-pipelines.universal/Runtime/ScriptableRendererFeature.cs
    public abstract class ScriptableRendererFeature : ScriptableObject
    {
        public abstract void Create();
        public virtual void OnCameraPreCull(ScriptableRenderer renderer, in CameraData cameraData) { }
        public abstract void AddRenderPasses(ScriptableRenderer renderer, ref RenderingData renderingData);
    }

    // DisallowMultipleRendererFeature.cs of com.unity.render-pipelines.universal
    public class DisallowMultipleRendererFeature : Attribute
    {
        public DisallowMultipleRendererFeature(string customTitle = null) { }
    }

    // com.unity.render-pipelines.universal/Runtime/UniversalRenderPipelineCore.cs
    public enum CameraRenderType { Base, Overlay }
    public struct RenderingData { public CameraData cameraData; }
    public struct CameraData
    {
        internal UniversalCameraData Data;
        public ref Camera camera => ref Data.camera;
        public ref CameraRenderType renderType => ref Data.renderType;
    }

    // com.unity.render-pipelines.universal/Runtime/FrameData/, in a file of each one's name
    public class UniversalCameraData : ContextItem
    {
        public Camera camera;
        public CameraRenderType renderType;
        internal Vector3 Jitter;
        public XRPass xr { get; internal set; } = new XRPass();
        public Matrix4x4 GetViewMatrix(int viewIndex = 0) =>
            (xr.enabled ? xr.Eyes[viewIndex] : camera).worldToCameraMatrix;
        public Matrix4x4 GetProjectionMatrix(int viewIndex = 0) =>
            Matrix4x4.Translate(Jitter) * camera.projectionMatrix;
    }
    public class UniversalRenderingData : ContextItem { public CullingResults cullResults; }
    public class UniversalShadowData : ContextItem
    {
        public bool supportsMainLightShadows;
        public int mainLightShadowmapWidth, mainLightShadowmapHeight, mainLightShadowCascadesCount;
    }
    public class UniversalLightData : ContextItem
    {
        public int mainLightIndex;
        public NativeArray<VisibleLight> visibleLights;
    }
    public class UniversalResourceData : ContextItem
    {
        public bool isActiveTargetBackBuffer { get; internal set; }
        public TextureHandle activeColorTexture { get; internal set; }
        public TextureHandle activeDepthTexture { get; internal set; }
        public TextureHandle cameraDepthTexture { get; set; }
        public TextureHandle mainShadowsTexture { get; set; }
        public TextureHandle motionVectorColor { get; set; }
    }

    // com.unity.render-pipelines.universal/Runtime/ShadowUtils.cs. Cascade n is a cube of 2^n units each way around the
    // origin.
    public struct ShadowSliceData
    {
        public Matrix4x4 viewMatrix, projectionMatrix, shadowTransform;
        public int offsetX, offsetY;
    }
    public static class ShadowUtils
    {
        public static int GetMaxTileResolutionInAtlas(int atlasWidth, int atlasHeight, int tileCount) =>
            tileCount == 1 ? atlasWidth : atlasWidth / 2;
        public static bool ExtractDirectionalLightMatrix(
            ref CullingResults cullResults, UniversalShadowData shadowData, int shadowLightIndex, int cascadeIndex,
                int shadowmapWidth, int shadowmapHeight,
            int shadowResolution, float shadowNearPlane, out Vector4 cascadeSplitDistance,
                out ShadowSliceData shadowSliceData)
        {
            var slice = new ShadowSliceData
            {
                offsetX = cascadeIndex % 2 * shadowResolution,
                offsetY = cascadeIndex / 2 * shadowResolution,
            };
            slice.viewMatrix =
                Matrix4x4.TRS(default, RenderSettings.sun.transform.rotation, new Vector3(1, 1, -1)).inverse;
            slice.projectionMatrix = Matrix4x4.Scale(new Vector3(1, 1, -1) * (1f / (1 << cascadeIndex)));
            var half =
                new Vector3(0.5f * shadowResolution / shadowmapWidth, 0.5f * shadowResolution / shadowmapHeight, -0.5f);
            var middle = new Vector3(
                (float)slice.offsetX / shadowmapWidth + half.x, (float)slice.offsetY / shadowmapHeight + half.y, 0.5f);
            slice.shadowTransform =
                Matrix4x4.TRS(middle, Quaternion.identity, half) * slice.projectionMatrix * slice.viewMatrix;
            (cascadeSplitDistance, shadowSliceData) = (default, slice);
            return true;
        }
    }
}
