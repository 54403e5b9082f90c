using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;

namespace Mizzle
{
    /// <summary>A camera's images at one point of its frame. All are render textures, never the screen.</summary>
    public struct StageTargets
    {
        /// <summary>The camera.</summary>
        public Camera Camera;

        /// <summary>The colour to draw into.</summary>
        public RenderTargetIdentifier Color;

        /// <summary>The depth buffer that goes with it.</summary>
        public RenderTargetIdentifier Depth;

        /// <summary>
        /// The scene so far, to sample. It may be <see cref="Color"/> itself, so copy it before you draw there.
        /// </summary>
        public RenderTargetIdentifier SceneColor;

        /// <summary>The camera's depth texture, if the renderer has one.</summary>
        public RenderTargetIdentifier? SceneDepth;

        /// <summary>In pixels, after any render scale.</summary>
        public int Width, Height;

        /// <summary>
        /// As <see cref="Camera.worldToCameraMatrix"/> and <see cref="Camera.projectionMatrix"/>, with any jitter.
        /// </summary>
        public Matrix4x4 View, Projection;

        internal Matrix4x4 SteadyProjection;

        /// <summary>0, or 1 for the second eye of a stereo camera.</summary>
        internal int Eye;

        /// <summary>The eye's slice, if the images are arrays.</summary>
        internal int? Slice;

        internal Light MainLight;

        /// <summary>Those that may be near, of every type.</summary>
        internal List<Light> Lights;
    }
}
