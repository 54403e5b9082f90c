using System;
using UnityEngine;
using UnityEngine.Rendering;

namespace Mizzle
{
    /// <summary>
    /// A copy of the main light's atlas, which particles are drawn into and then read. Their depth goes back to
    /// Unity's.
    /// </summary>
    internal sealed class ShadowMap : IDisposable
    {
        /// <summary>
        /// Unity flattens casters onto a cascade's near plane, and Mizzle would clip them there. So the copy reaches
        /// this
        /// many times as far toward the light, and the way back flattens them.
        /// </summary>
        public const float Reach = 16;

        private static readonly Matrix4x4 Deepen = Matrix4x4.Scale(new Vector3(1, 1, 1 / Reach));

        private readonly OwnedTexture copy = new OwnedTexture(OwnedTexture.Kind.Depth);
        private readonly PluginEvent[] castings = new PluginEvent[Native.MaxCascades];
        private View view;

        /// <summary>Adds the shadows to <paramref name="common"/>.</summary>
        public void Record(CommandBuffer commands, World world, ShadowAtlas atlas, uint casters, ref RecordDesc common)
        {
            copy.Resize(atlas.Width, atlas.Height);
            int count = casters == 0 ? 0 : atlas.Count;
            for (int index = 0; index < count; index++)
                castings[index] = Cast(world, atlas.Tiles[index], casters, common);

            commands.SetRenderTarget(copy.Texture);
            commands.ClearRenderTarget(true, false, default);
            world.Copier.DrawDepth(commands, atlas.Texture, 1 / Reach);
            for (int index = 0; index < count; index++)
                commands.Issue(castings[index]);
            if (count > 0)
            {
                commands.SetRenderTarget(atlas.Texture);
                world.Copier.DrawDepth(commands, copy.Texture, Reach);
            }
            Describe(atlas, ref common);
        }

        public void Dispose()
        {
            view?.Dispose();
            copy.Dispose();
        }

        private PluginEvent Cast(World world, in ShadowAtlas.Tile tile, uint casters, RecordDesc record)
        {
            ViewDesc desc = ViewDesc.Default;
            desc.LayerMask = casters;
            (view ??= world.Context.CreateView(desc)).Update(desc);
            (record.View, record.Stages, record.DepthTarget) = (view.Id, new Stages { Shadow = true }, copy.Image);
            record.Viewport = new Viewport
            {
                X = (uint)tile.X,
                Y = (uint)tile.Y,
                Width = (uint)tile.Size,
                Height = (uint)tile.Size,
            };
            record.Camera.SetView(tile.View.ToFloats(), record.Camera.Origin);
            record.Camera.Projection = (Deepen * GL.GetGPUProjectionMatrix(tile.Projection, true)).ToFloats();
            return world.Keep(record);
        }

        private void Describe(ShadowAtlas atlas, ref RecordDesc record)
        {
            ref Shadows shadows = ref record.Lighting.Shadows;
            (shadows.CascadeCount, shadows.ReversedZ, shadows.Strength) = ((uint)atlas.Count, 1, atlas.Strength);
            Float2 Place(int x, int y) => new Float2((float)x / atlas.Width, (float)y / atlas.Height);
            for (int index = 0; index < atlas.Count; index++)
            {
                ShadowAtlas.Tile tile = atlas.Tiles[index];
                shadows.Cascades[index] = new Cascade
                {
                    Matrix = (Deepen * tile.WorldToAtlas * record.Camera.Origin.ToTranslation()).ToFloats(),
                    Low = Place(tile.X, tile.Y),
                    High = Place(tile.X + tile.Size, tile.Y + tile.Size),
                };
            }
            record.ShadowMaps[0] = copy.Image;
        }
    }
}
