<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0">
  <channel>
    <title>Invented field reports</title>
    <link>https://example.org/</link>
    <description>Made up for trying geotk. None of this happened.</description>
    <item>
      <guid isPermaLink="false">report-1</guid>
      <title>Rain closes a road</title>
      <pubDate>Tue, 06 Aug 2024 09:00:00 GMT</pubDate>
      <description>Heavy rain closed the road from Nyala to Zalingei. Trucks are waiting in Nyala.</description>
    </item>
    <item>
      <guid isPermaLink="false">report-2</guid>
      <title>A well is repaired</title>
      <pubDate>Thu, 08 Aug 2024 15:30:00 GMT</pubDate>
      <description>The well at Umm Zabadiyat is working again after parts arrived from Nairobi.</description>
    </item>
    <item>
      <guid isPermaLink="false">report-3</guid>
      <title>Grain prices</title>
      <pubDate>Mon, 12 Aug 2024 07:10:00 GMT</pubDate>
      <description>Millet is dearer in Fasher than anywhere else in Sudan, as it is across the Sahel.</description>
    </item>
  </channel>
</rss>
