using UnityEngine;

namespace Mizzle
{
    /// <summary>How particles are drawn. Actors may share one, and a change shows in the next frame.</summary>
    public abstract class LookAsset : ScriptableObject
    {
        private protected LookAsset()
        {
        }

        /// <summary>Whether it is drawn with the opaque objects.</summary>
        internal virtual bool IsOpaque => false;

        /// <summary>Whether it writes depth though it is drawn with the transparent objects.</summary>
        internal virtual bool WritesDepth => false;

        /// <summary>Whether a solid shadow suits it.</summary>
        internal virtual bool BlocksLight => IsOpaque;

        /// <summary>Makes the look, or brings it up to date.</summary>
        internal abstract void Apply(ref Look look, Context context, TextureCache textures);
    }
}
