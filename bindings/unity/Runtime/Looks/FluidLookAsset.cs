using UnityEngine;

namespace Mizzle
{
    /// <summary>A smooth liquid surface. The defaults are water.</summary>
    [CreateAssetMenu(menuName = "Mizzle/Fluid Look", fileName = "Fluid Look")]
    public sealed class FluidLookAsset : LookAsset
    {
        /// <summary>The library's settings.</summary>
        public FluidSettings settings = new FluidSettings();

        /// <summary>Optional shading of your own.</summary>
        public Shading shading = new Shading();

        internal override bool WritesDepth => settings.writeDepth;

        internal override void Apply(ref Look look, Context context, TextureCache textures)
        {
            FluidLook desc = settings.Write(FluidLook.Default, textures);
            look ??= context.CreateLook(desc);
            look.Update(desc);
            shading.Apply(look, textures);
        }
    }
}
