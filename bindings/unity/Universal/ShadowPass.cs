using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.Rendering.RenderGraphModule;
using UnityEngine.Rendering.Universal;

namespace Mizzle
{
    /// <summary>Hands the main light's atlas to the camera's renderer, once URP has drawn it.</summary>
    internal sealed class ShadowPass : ScriptableRenderPass
    {
        private CameraRenderer frame;

        public ShadowPass() => renderPassEvent = RenderPassEvent.AfterRenderingShadows;

        public void Enqueue(ScriptableRenderer renderer, CameraRenderer camera)
        {
            frame = camera;
            renderer.EnqueuePass(this);
        }

        public override void RecordRenderGraph(RenderGraph renderGraph, ContextContainer frameData)
        {
            TextureHandle texture = frameData.Get<UniversalResourceData>().mainShadowsTexture;
            if (!texture.IsValid() || !Describe(frame.Atlas, frameData))
                return;
            using IUnsafeRenderGraphBuilder builder = renderGraph.AddUnsafePass("Mizzle Shadows", out PassData data);
            (data.Frame, data.Camera, data.Texture) = (frame, frameData.Get<UniversalCameraData>().camera, texture);
            builder.UseTexture(texture, AccessFlags.ReadWrite);
            builder.AllowGlobalStateModification(true);
            builder.SetRenderFunc(static (PassData pass, UnsafeGraphContext context) => Run(pass, context));
        }

        /// <summary>
        /// URP keeps its cascades to itself, so this finds them again. False where it has drawn none.
        /// </summary>
        private static bool Describe(ShadowAtlas atlas, ContextContainer frameData)
        {
            UniversalShadowData shadows = frameData.Get<UniversalShadowData>();
            UniversalLightData lights = frameData.Get<UniversalLightData>();
            ref CullingResults culled = ref frameData.Get<UniversalRenderingData>().cullResults;
            int index = lights.mainLightIndex;
            Light light = index < 0 ? null : lights.visibleLights[index].light;
            if (!shadows.supportsMainLightShadows || light == null || light.shadows == LightShadows.None
                || !culled.GetShadowCasterBounds(index, out _))
                return false;

            (atlas.Count, atlas.Strength, atlas.Width) =
                (shadows.mainLightShadowCascadesCount, light.shadowStrength, shadows.mainLightShadowmapWidth);
            atlas.Height = shadows.mainLightShadowmapHeight / (atlas.Count == 2 ? 2 : 1);
            int size =
                ShadowUtils.GetMaxTileResolutionInAtlas(atlas.Width, shadows.mainLightShadowmapHeight, atlas.Count);
            for (int cascade = 0; cascade < atlas.Count; cascade++)
            {
                if (!ShadowUtils.ExtractDirectionalLightMatrix(
                    ref culled, shadows, index, cascade, atlas.Width, atlas.Height, size, light.shadowNearPlane, out _,
                        out ShadowSliceData slice))
                {
                    return false;
                }
                atlas.Tiles[cascade] = new ShadowAtlas.Tile
                {
                    View = slice.viewMatrix,
                    Projection = slice.projectionMatrix,
                    WorldToAtlas = slice.shadowTransform,
                    X = slice.offsetX,
                    Y = slice.offsetY,
                    Size = size,
                };
            }
            return true;
        }

        private static void Run(PassData pass, UnsafeGraphContext context)
        {
            ShadowAtlas atlas = pass.Frame.Atlas;
            RenderTexture texture = pass.Texture;
            // URP has a tiny stand-in for an atlas that it did not draw.
            if (texture == null || (texture.width, texture.height) != (atlas.Width, atlas.Height))
                return;
            atlas.Texture = pass.Texture;
            pass.Frame.RecordShadows(CommandBufferHelpers.GetNativeCommandBuffer(context.cmd), pass.Camera);
        }

        private sealed class PassData
        {
            public CameraRenderer Frame;
            public Camera Camera;
            public TextureHandle Texture;
        }
    }
}
