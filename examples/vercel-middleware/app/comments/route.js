/** Only what the middleware has let through gets here. */
export async function POST(request) {
  return Response.json({ accepted: await request.text() }, { status: 201 });
}
