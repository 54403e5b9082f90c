using UnityEngine;

namespace Mizzle
{
    /// <summary>A flat, unlit liquid with an outline, for 2D games and weak devices.</summary>
    [CreateAssetMenu(menuName = "Mizzle/Simple Fluid Look", fileName = "Simple Fluid Look")]
    public sealed class SimpleFluidLookAsset : LookAsset
    {
        /// <summary>The library's settings.</summary>
        public SimpleFluidSettings settings = new SimpleFluidSettings();

        internal override void Apply(ref Look look, Context context, TextureCache textures)
        {
            SimpleFluidLook desc = settings.Write(SimpleFluidLook.Default, textures);
            look ??= context.CreateLook(desc);
            look.Update(desc);
        }
    }
}
