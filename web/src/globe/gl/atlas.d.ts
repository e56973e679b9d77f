declare module "world-atlas/*" {
  const text: string;
  export default text;
}
