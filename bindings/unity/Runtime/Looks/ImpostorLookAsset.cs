using UnityEngine;

namespace Mizzle
{
    /// <summary>Opaque ellipsoids or spheres.</summary>
    [CreateAssetMenu(menuName = "Mizzle/Impostor Look", fileName = "Impostor Look")]
    public sealed class ImpostorLookAsset : LookAsset
    {
        /// <summary>The library's settings.</summary>
        public ImpostorSettings settings = new ImpostorSettings();

        /// <summary>Optional shading of your own.</summary>
        public Shading shading = new Shading();

        internal override bool IsOpaque => true;

        internal override void Apply(ref Look look, Context context, TextureCache textures)
        {
            ImpostorLook desc = settings.Write(ImpostorLook.Default, textures);
            look ??= context.CreateLook(desc);
            look.Update(desc);
            shading.Apply(look, textures);
        }
    }
}
