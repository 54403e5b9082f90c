using UnityEngine;

namespace Mizzle
{
    /// <summary>Sprites that fade as they near the scene.</summary>
    [CreateAssetMenu(menuName = "Mizzle/Soft Look", fileName = "Soft Look")]
    public sealed class SoftLookAsset : LookAsset
    {
        /// <summary>The library's settings.</summary>
        public SoftSettings settings = new SoftSettings();

        internal override void Apply(ref Look look, Context context, TextureCache textures)
        {
            textures.ColorKind = settings.blend == SoftBlend.Premultiplied ? PixelKind.Premultiplied : PixelKind.Color;
            SoftLook desc = settings.Write(SoftLook.Default, textures);
            textures.ColorKind = PixelKind.Color;
            look ??= context.CreateLook(desc);
            look.Update(desc);
        }
    }
}
