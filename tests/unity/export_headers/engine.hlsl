// The names that Unity gives every pipeline. These files only declare: nothing here computes.
float4x4 UNITY_MATRIX_M, UNITY_MATRIX_V, UNITY_MATRIX_P;
float4 _Time, _ScreenParams, _ProjectionParams, unity_OrthoParams, unity_WorldTransformParams;
float3 _WorldSpaceCameraPos;

#define UNITY_UV_STARTS_AT_TOP 1
#define TRANSFORM_TEX(at, image) (at.xy * image##_ST.xy + image##_ST.zw)
#define UNITY_VERTEX_INPUT_INSTANCE_ID uint instanceID : SV_InstanceID;
#define UNITY_SETUP_INSTANCE_ID(input) input.instanceID
#define UNITY_TRANSFER_INSTANCE_ID(input, output) output.instanceID = input.instanceID
#define UNITY_VERTEX_OUTPUT_STEREO
#define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output)
#define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input)
float3 UnpackNormal(float4 texel) { return 0; }
