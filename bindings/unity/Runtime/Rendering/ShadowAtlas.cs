using UnityEngine;
using UnityEngine.Rendering;

namespace Mizzle
{
    /// <summary>The main light's shadow map, as a pipeline has drawn it.</summary>
    internal sealed class ShadowAtlas
    {
        public readonly Tile[] Tiles = new Tile[Native.MaxCascades];
        public RenderTargetIdentifier Texture;
        public int Width, Height, Count;
        public float Strength;

        /// <summary>One cascade.</summary>
        public struct Tile
        {
            public Matrix4x4 View, Projection, WorldToAtlas;
            public int X, Y, Size;
        }
    }
}
